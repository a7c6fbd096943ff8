import { type ClipboardEvent, type SyntheticEvent, useEffect, useRef } from "react";
import { applyEdit, asShown, type Edit, findEdit, spanInValue, withBreaksOf } from "@/ui/textEdits";
import { keepMasksWhole } from "./masks";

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

/**
 * Props for a text box that changes only what the user edits. A box rewrites line breaks and knows
 * nothing of masks, so its text is never taken as the value: each edit is found, and made to the value.
 * `show` gives the box's text, with one character for each line break.
 */
export function useExactText<Element extends Box>(
  value: string,
  onChange: (value: string) => void,
  show = asShown,
) {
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
    return { ...spanInValue(value, found), text: withBreaksOf(value, found.text) };
  };

  return {
    ref,
    value: show(value),
    onPaste: ({ currentTarget, clipboardData }: ClipboardEvent<Element>) => {
      coming.current = { ...selectionOf(currentTarget), pasted: clipboardData.getData("text/plain") };
    },
    // Not onChange, which misses a paste that differs only in its kind of line break.
    onInput: ({ currentTarget: box }: SyntheticEvent<Element>) => {
      const edit = keepMasksWhole(value, editIn(box));
      const edited = applyEdit(value, edit);
      coming.current = undefined;
      // Left to React, new text would send the caret to the end.
      if (box.value !== show(edited)) {
        const caret = show(edited.slice(0, edit.start + edit.text.length)).length;
        box.value = show(edited);
        box.setSelectionRange(caret, caret);
      }
      if (edited !== value) onChange(edited);
    },
  };
}
