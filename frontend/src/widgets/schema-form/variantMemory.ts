import type { Form } from "./context";
import type { Json } from "./json";
import { childPointer, isWithin } from "./pointer";

/** What a union knows beyond the draft, by the labels of its variants. */
interface Remembered {
  picked?: string;
  /** What each variant held when it was left, so that choosing it again undoes the switch. */
  left: Map<string, Json | undefined>;
}

// By draft, then by pointer. It outlives a look at another view or tab, and is never saved: it may hold a password.
const drafts = new Map<string, Map<string, Remembered>>();

function unionsOf({ draftId, id }: Form) {
  const unions = drafts.get(draftId ?? id) ?? new Map<string, Remembered>();
  drafts.set(draftId ?? id, unions);
  return unions;
}

/** Each draft as its form last left it. */
const lastEdits = new Map<string, string>();

export const noteEdit = (draftId: string, text: string) => void lastEdits.set(draftId, text);

/** Picks hold only for the values that they were made on, and not for a draft that was changed elsewhere. */
export function noteLoaded(draftId: string, text: string) {
  if (lastEdits.get(draftId) === text) return;
  noteEdit(draftId, text);
  for (const remembered of drafts.get(draftId)?.values() ?? []) remembered.picked = undefined;
}

export function rememberedAt(form: Form, pointer: string): Remembered {
  const unions = unionsOf(form);
  const place = form.memoryPointer(pointer);
  const remembered = unions.get(place) ?? { left: new Map() };
  unions.set(place, remembered);
  return remembered;
}

/** What is remembered in a row, by the rest of each union's pointer. */
function unionsIn(form: Form, row: string) {
  const place = form.memoryPointer(row);
  return [...unionsOf(form)]
    .filter(([pointer]) => isWithin(pointer, place))
    .map(([pointer, remembered]) => ({ rest: pointer.slice(place.length), remembered }));
}

/** For a new row, which must not get what an earlier one in its place held. */
export function forgetVariants(form: Form, row: string) {
  for (const { rest } of unionsIn(form, row)) unionsOf(form).delete(form.memoryPointer(row + rest));
}

export interface Move {
  from: string;
  to: string;
}

/** Follows rows to other pointers. They move at once, so one may take the place that another leaves. */
export function moveVariants(form: Form, moves: Move[]) {
  const moved = moves.flatMap(({ from, to }) =>
    unionsIn(form, from).map(({ rest, remembered }) => ({ pointer: to + rest, remembered })),
  );
  for (const { from, to } of moves) {
    forgetVariants(form, from);
    forgetVariants(form, to);
  }
  for (const { pointer, remembered } of moved) unionsOf(form).set(form.memoryPointer(pointer), remembered);
}

/** Follows the later items of a list up a row. */
export function closeGap(form: Form, list: string, removed: number, count: number) {
  for (let index = removed; index < count; index++) {
    moveVariants(form, [{ from: childPointer(list, index + 1), to: childPointer(list, index) }]);
  }
}
