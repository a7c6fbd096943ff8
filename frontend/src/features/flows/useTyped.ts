import { type FocusEvent, type KeyboardEvent, useMemo } from "react";
import type { FlowStep } from "@/api";
import {
  type CaptureName,
  type CasePrompt,
  type DraftPlace,
  keepDraft,
  type Setting,
  useDraft,
} from "@/state/flowDrafts";
import { isTextField, onEscape, runOnEnter } from "@/ui";
import { rebased } from "@/widgets/schema-form";
import { discardDrafts, writeDraft } from "./drafts";
import { writtenText } from "./fields";

/** Typing waits until its field is left. A choice is written at once. */
function writerAt(place: DraftPlace, base: string) {
  const write = () => void writeDraft(place);
  const change = (text: string) => {
    keepDraft({ ...place, base, text });
    if (!isTextField(document.activeElement)) write();
  };
  const choose = (text: string) => {
    keepDraft({ ...place, base, text });
    write();
  };
  // A field stays the active one while another program has the keyboard.
  const writeIfLeft = ({ target }: FocusEvent) => target !== document.activeElement && write();
  return { write, change, choose, writeIfLeft };
}

/** A step's arguments or answers as the file has them now, with what has been typed laid over them. */
export function useTypedJson(path: string, step: FlowStep, field: "args" | "answers") {
  const place = { path, step, field };
  const draft = useDraft(place);
  const written = step[field];
  const { base, text } = useMemo(() => {
    if (!draft?.base) return { base: written, text: written };
    const merged = rebased(draft.base, draft.text, written);
    // A clash keeps its old base, or the next key press would settle it unasked.
    if (merged.clashed || draft.base === written) return { base: draft.base, text: draft.text };
    return { base: written, text: merged.text };
  }, [draft, written]);
  return { text, ...writerAt(place, base) };
}

/** One line of a step, as typed or else as the file has it, and the props of a field for it. */
export function useTypedText(path: string, step: FlowStep, name: Setting | CaptureName | CasePrompt) {
  const place = { path, step, field: name };
  const draft = useDraft(place);
  const written = writtenText(step, name);
  const { write, change, choose, writeIfLeft } = writerAt(place, draft ? (draft.base ?? "") : written);
  const text = draft?.text ?? written;
  const field = {
    value: text,
    "aria-invalid": draft?.refusal !== undefined,
    onChange: change,
    onBlur: writeIfLeft,
    onKeyDown(event: KeyboardEvent) {
      if (!event.currentTarget.matches("textarea")) runOnEnter(event.nativeEvent, write);
      if (draft) onEscape(() => discardDrafts([draft]))(event);
    },
  };
  return { text, typing: draft !== undefined, write, choose, field };
}
