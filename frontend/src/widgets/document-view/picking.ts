import { createContext, type MouseEvent, use, useCallback } from "react";
import type { Source } from "@/api";

/** A value that the user pointed at, and where on the screen. */
export interface Picked {
  source: Source;
  /** -1 for all of a text. */
  row: number;
  word: string;
  x: number;
  y: number;
}

/** Makes the values in the documents and texts within it something to click. */
export const PickValue = createContext<((picked: Picked) => void) | undefined>(undefined);

function wordAt(x: number, y: number): string {
  const caret = document.caretRangeFromPoint(x, y);
  if (!(caret?.startContainer instanceof Text)) return "";
  const segments = new Intl.Segmenter(undefined, { granularity: "word" }).segment(caret.startContainer.data);
  // The caret goes to the nearer side of a letter, which may be just past its word.
  const sides = [caret.startOffset, caret.startOffset - 1].map((offset) => segments.containing(offset));
  return sides.find((side) => side?.isWordLike)?.segment ?? "";
}

export type Picker = (event: MouseEvent<HTMLElement>, row: number) => void;

/** A click handler for a source's rows; undefined where its values cannot be picked. */
export function usePicker(source: Source): Picker | undefined {
  const pick = use(PickValue);
  const pickable = pick && !source.filter && !source.base64;
  const picker: Picker = useCallback(
    (event, row) => {
      const { target, currentTarget, clientX: x, clientY: y } = event;
      if (currentTarget instanceof HTMLButtonElement) {
        const { left, bottom } = currentTarget.getBoundingClientRect();
        return pick?.({ source, row, word: "", x: left, y: bottom });
      }
      // Neither following a link nor selecting text to copy is a pick.
      if ((target as Element).closest("a, button") || getSelection()?.isCollapsed === false) return;
      pick?.({ source, row, word: wordAt(x, y), x, y: y + 8 });
    },
    [pick, source],
  );
  return pickable ? picker : undefined;
}
