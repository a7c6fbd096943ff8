import { type ClipboardEvent, type SyntheticEvent, useEffect, useRef, useState } from "react";
import { EarlierValues } from "./EarlierValues";
import {
  applyEdit,
  asShown,
  type Edit,
  findEdit,
  keepBreaksApart,
  spanInValue,
  withBreaksOf,
} from "./textEdits";

type Box = HTMLInputElement | HTMLTextAreaElement;

/** What only the moment before an edit can tell. */
interface Coming {
  start: number;
  end: number;
  pasted?: string;
}

/** Edits that happen away from the selection. */
const elsewhere = /^history|Drag$|Drop$/;

const selectionOf = (box: Box) => ({ start: box.selectionStart ?? 0, end: box.selectionEnd ?? 0 });

export interface ExactTextOptions {
  /** Gives the box's text, with one character for each line break. */
  show?: (value: string) => string;
  /** Changes an edit before it is made. */
  adjustEdit?: (value: string, edit: Edit) => Edit;
}

/**
 * Props for a text box that changes only what the user edits. A box rewrites line breaks, so its
 * text is never taken as the value: each edit is found, and made to the value.
 */
export function useExactText<Element extends Box>(
  value: string,
  onChange: (value: string) => void,
  { show = asShown, adjustEdit = (_, edit) => edit }: ExactTextOptions = {},
) {
  const [earlier] = useState(() => new EarlierValues());
  const ref = useRef<Element>(null);
  const coming = useRef<Coming>(undefined);

  // React's onBeforeInput is an imitation, which misses deleting.
  useEffect(() => {
    const box = ref.current;
    if (!box) return;
    const note = (event: Event) => {
      const { inputType } = event as InputEvent;
      const pasted = inputType === "insertFromPaste" ? coming.current?.pasted : undefined;
      coming.current = elsewhere.test(inputType) ? undefined : { ...selectionOf(box), pasted };
    };
    box.addEventListener("beforeinput", note);
    return () => box.removeEventListener("beforeinput", note);
  }, []);

  const editIn = (box: Box): Edit => {
    const before = coming.current;
    if (before?.pasted) return { ...spanInValue(value, before), text: before.pasted };
    const found = findEdit(show(value), box.value, before?.start, before && selectionOf(box).end);
    const span = spanInValue(value, found);
    const replacesAll = span.start === 0 && span.end === value.length;
    return { ...span, text: replacesAll ? found.text : withBreaksOf(value, found.text) };
  };

  const afterEdit = (box: Box) => {
    const edit = keepBreaksApart(value, adjustEdit(value, editIn(box)));
    const edited = applyEdit(value, edit);
    // Left to React, new text would send the caret to the end.
    if (box.value !== show(edited)) {
      const caret = show(edited.slice(0, edit.start + edit.text.length)).length;
      box.value = show(edited);
      box.setSelectionRange(caret, caret);
    }
    return edited;
  };

  const afterInput = (box: Box, { inputType }: InputEvent) => {
    const text = box.value;
    const isShown = (other: string) => show(other) === text;
    if (inputType === "historyUndo") return earlier.undo(value, isShown) ?? afterEdit(box);
    if (inputType === "historyRedo") return earlier.redo(value, isShown) ?? afterEdit(box);
    const edited = afterEdit(box);
    earlier.noteEdit(value, edited);
    return edited;
  };

  return {
    ref,
    value: show(value),
    onPaste: ({ currentTarget, clipboardData }: ClipboardEvent<Element>) => {
      coming.current = { ...selectionOf(currentTarget), pasted: clipboardData.getData("text/plain") };
    },
    // Not onChange, which misses a paste that differs only in its kind of line break.
    onInput: ({ currentTarget, nativeEvent }: SyntheticEvent<Element>) => {
      const edited = afterInput(currentTarget, nativeEvent as InputEvent);
      coming.current = undefined;
      if (edited !== value) onChange(edited);
    },
  };
}
