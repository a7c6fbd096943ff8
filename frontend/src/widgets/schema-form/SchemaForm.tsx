import { type ReactNode, useId, useMemo, useRef } from "react";
import type { Problem } from "@/api";
import { Control } from "./Control";
import { type Form, FormContext, type FormSettings, type OnMark, type Suggest } from "./context";
import { besideExpressions } from "./expressions";
import { type Json, jsonObject, parseJson, printJson } from "./json";
import { nodeAt } from "./nodes";
import { setAt } from "./pointer";
import { noteEdit, noteLoaded } from "./variantMemory";

interface SchemaFormProps extends FormSettings {
  /** The draft, as JSON text. It changes only on an edit, and then only in that place and in whitespace. */
  value: string;
  onChange: (json: string) => void;
  problems: Problem[];
  /** Enter in a one-line field. */
  onSubmit: () => void;
  /** Shown instead of the form while the draft is not JSON. */
  fallback?: ReactNode;
  /** Must keep its identity between renders. */
  suggest?: Suggest;
  onMark?: OnMark;
  /** A variant that was filled in is about to leave the draft, and be remembered under `draftId` alone. */
  onLeaveVariant?: () => void;
}

export function SchemaForm({
  shape,
  draftId,
  value,
  onChange,
  problems,
  onSubmit,
  fallback,
  suggest,
  inOrder,
  expressions,
  marks,
  onMark,
  onLeaveVariant,
  secretFields,
}: SchemaFormProps) {
  const id = useId();
  const handlers = useRef({ onChange, onSubmit, onMark, onLeaveVariant });
  handlers.current = { onChange, onSubmit, onMark, onLeaveVariant };
  // The form's own edits are not parsed again, so the fields that they spare keep their identity.
  const draft = useRef<{ text?: string; json?: Json }>({});
  if (draft.current.text !== value) {
    const json = parseJson(value);
    draft.current = { text: value, json };
    noteLoaded(draftId ?? id, json ? printJson(json) : value);
  }

  const form = useMemo<Form>(
    () => ({
      shape,
      id,
      draftId,
      inOrder,
      expressions,
      marks,
      secretFields,
      onMark: (marked, earlier) => handlers.current.onMark?.(marked, earlier),
      onLeaveVariant: () => handlers.current.onLeaveVariant?.(),
      submit: () => handlers.current.onSubmit(),
      memoryPointer: (pointer) => pointer,
      suggest: suggest && ((field, typed) => suggest(field, typed, draft.current.text ?? "")),
      set(pointer, next) {
        const json = setAt(draft.current.json, pointer, next) ?? jsonObject([]);
        const text = printJson(json);
        draft.current = { text, json };
        noteEdit(draftId ?? id, text);
        handlers.current.onChange(text);
      },
    }),
    [shape, id, draftId, suggest, inOrder, expressions, marks, secretFields],
  );

  if (!draft.current.json) return fallback;
  return (
    <FormContext value={form}>
      <div className="flex flex-col gap-2">
        <Control
          node={nodeAt(shape, 0)}
          pointer=""
          value={draft.current.json}
          presence="row"
          problems={expressions ? besideExpressions(problems, draft.current.json) : problems}
        />
      </div>
    </FormContext>
  );
}
