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
  const remembered = unions.get(pointer) ?? { left: new Map() };
  unions.set(pointer, remembered);
  return remembered;
}

/** For a new row, which must not get what an earlier one in its place held. */
export function forgetVariants(form: Form, row: string) {
  const unions = unionsOf(form);
  for (const pointer of unions.keys()) if (isWithin(pointer, row)) unions.delete(pointer);
}

/** Follows a row to another pointer. */
export function moveVariants(form: Form, from: string, to: string) {
  const unions = unionsOf(form);
  const moved = [...unions].filter(([pointer]) => isWithin(pointer, from));
  forgetVariants(form, from);
  forgetVariants(form, to);
  for (const [pointer, remembered] of moved) unions.set(to + pointer.slice(from.length), remembered);
}

/** Follows the later items of a list up a row. */
export function closeGap(form: Form, list: string, removed: number, count: number) {
  for (let index = removed; index < count; index++) {
    moveVariants(form, childPointer(list, index + 1), childPointer(list, index));
  }
}
