import { type ReactNode, useId, useMemo, useRef } from "react";
import type { NameMark, Problem, Shape } from "@/api";
import { Control } from "./Control";
import { type Form, FormContext, type OnMark, type Suggest } from "./context";
import { besideExpressions } from "./expressions";
import { type Json, jsonObject, parseJson, printJson } from "./json";
import { nodeAt } from "./nodes";
import { setAt } from "./pointer";

interface SchemaFormProps {
  shape: Shape;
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
  /** Keeps the fields as declared, instead of putting the required ones first. */
  inOrder?: boolean;
  /** Lets a string with `${{ }}` in it stand for a value of any type, as it does in a flow. */
  expressions?: boolean;
  /** The names that are marked secret or plain. With it, each field's menu offers marks. Must keep its identity. */
  marks?: NameMark[];
  onMark?: OnMark;
  /** Pointers to further values that get a password box. Must keep its identity. */
  secretFields?: string[];
}

export function SchemaForm({
  shape,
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
  secretFields,
}: SchemaFormProps) {
  const id = useId();
  const handlers = useRef({ onChange, onSubmit, onMark });
  handlers.current = { onChange, onSubmit, onMark };
  // The form's own edits are not parsed again, so the fields that they spare keep their identity.
  const draft = useRef<{ text?: string; json?: Json }>({});
  if (draft.current.text !== value) draft.current = { text: value, json: parseJson(value) };

  const form = useMemo<Form>(
    () => ({
      shape,
      id,
      inOrder,
      expressions,
      marks,
      secretFields,
      onMark: (marked, earlier) => handlers.current.onMark?.(marked, earlier),
      submit: () => handlers.current.onSubmit(),
      suggest: suggest && ((field, typed) => suggest(field, typed, draft.current.text ?? "")),
      set(pointer, next) {
        const json = setAt(draft.current.json, pointer, next) ?? jsonObject([]);
        const text = printJson(json);
        draft.current = { text, json };
        handlers.current.onChange(text);
      },
    }),
    [shape, id, suggest, inOrder, expressions, marks, secretFields],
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
