import type { Form } from "./context";
import { childPointer } from "./pointer";
import { forgetVariants, type Move, moveVariants } from "./variantMemory";

/** A pointer for each of an object's members. A key's repeats get an ending that no key has. */
export function rowPointers(object: string, keys: string[]): string[] {
  const counts = new Map<string, number>();
  return keys.map((key) => {
    const earlier = counts.get(key) ?? 0;
    counts.set(key, earlier + 1);
    return childPointer(object, key) + (earlier > 0 ? `~2${earlier}` : "");
  });
}

function changes(before: string[], after: string[]): Move[] {
  const moves = before.map((from, at) => ({ from, to: after[at] ?? from }));
  return moves.filter(({ from, to }) => from !== to);
}

/** Has variants follow a renamed member, and the others that have its old or its new key. */
export function followRename(form: Form, object: string, keys: string[], at: number, key: string) {
  const before = rowPointers(object, keys);
  const after = rowPointers(object, keys.with(at, key));
  moveVariants(form, changes(before, after));
}

/** Has variants follow the members that had the key of a removed one. */
export function followRemoval(form: Form, object: string, keys: string[], at: number) {
  const before = rowPointers(object, keys);
  const after = rowPointers(object, keys.toSpliced(at, 1));
  for (const removed of before.splice(at, 1)) forgetVariants(form, removed);
  moveVariants(form, changes(before, after));
}
