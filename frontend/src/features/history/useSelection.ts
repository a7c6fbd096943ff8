import { type KeyboardEvent, type MouseEvent, useState } from "react";
import type { CallSummary } from "@/api";
import { showCall } from "@/state/calls";
import { extendTo, type Selection, toggle } from "./selection";

/** Walks the list with the arrows, and chooses calls in it as a file manager does. */
export function useSelection(calls: CallSummary[], shownId?: number) {
  const [selection, setSelection] = useState<Selection>({ ids: [] });
  const listed = () => calls.map(({ id }) => id);
  const clear = () => setSelection({ ids: [] });

  function onClick(event: MouseEvent<HTMLElement>, call: CallSummary) {
    // Safari leaves the focus where it was, and the arrows go on from here.
    event.currentTarget.focus();
    if (event.shiftKey) return setSelection(extendTo(call.id, selection.anchor ?? shownId, listed()));
    if (event.ctrlKey || event.metaKey) return setSelection(toggle(call.id, selection, shownId));
    setSelection({ ids: [], anchor: call.id });
    void showCall(call);
  }

  function onKeyDown(event: KeyboardEvent<HTMLElement>) {
    const rows = [...event.currentTarget.querySelectorAll<HTMLElement>("[data-call]")];
    const at = rows.findIndex((row) => row.parentElement?.contains(document.activeElement));
    const focused = Number(rows[at]?.dataset.call);
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) {
      const next = rows[at + step];
      next?.focus();
      const anchor = selection.ids.length > 0 ? selection.anchor : focused;
      if (next && event.shiftKey) setSelection(extendTo(Number(next.dataset.call), anchor, listed()));
    } else if (event.key === " " && focused) setSelection(toggle(focused, { ids: selection.ids }));
    else if (event.key === "Escape" && selection.ids.length > 0) clear();
    else return;
    event.preventDefault();
  }

  // A chosen call may have been pruned since.
  const present = new Set(selection.ids.length > 0 ? listed() : []);
  return { ids: selection.ids.filter((id) => present.has(id)), clear, onClick, onKeyDown };
}
