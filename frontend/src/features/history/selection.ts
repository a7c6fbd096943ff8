/** Calls chosen in the list. A range runs from the anchor. */
export interface Selection {
  ids: number[];
  anchor?: number;
}

/** `listed` has the ids in the list's order. Without an anchor there, the range is the one call. */
export function extendTo(id: number, anchor: number | undefined, listed: number[]): Selection {
  const to = listed.indexOf(id);
  const from = anchor !== undefined && listed.includes(anchor) ? listed.indexOf(anchor) : to;
  return { ids: listed.slice(Math.min(from, to), Math.max(from, to) + 1), anchor: listed[from] };
}

/** A call that was clicked just before, and is still shown, counts as chosen. */
export function toggle(id: number, { ids, anchor }: Selection, shownId?: number): Selection {
  const before =
    ids.length === 0 && anchor !== undefined && anchor === shownId && anchor !== id ? [anchor] : ids;
  return { ids: before.includes(id) ? before.filter((other) => other !== id) : [...before, id], anchor: id };
}
