import type { Mark } from "@/api";
import type { Form, Slot } from "./context";
import { tokensOf } from "./pointer";

/** A mark goes by a name alone, in any case and at any depth. */
export function markOf(form: Form, name: string): Mark {
  const wanted = name.toLowerCase();
  return form.marks?.find((marked) => marked.name.toLowerCase() === wanted)?.mark ?? "auto";
}

export const ownName = (pointer: string) => tokensOf(pointer).at(-1) ?? "";

/** The nearest mark decides, so that a list's items follow the list. With none, the schema and the history do. */
export function isSecret(form: Form, { node, pointer }: Slot, byHistory = true): boolean {
  const nearest = tokensOf(pointer)
    .map((name) => markOf(form, name))
    .findLast((mark) => mark !== "auto");
  return nearest
    ? nearest === "secret"
    : Boolean(node.secret || (byHistory && form.secretFields?.includes(pointer)));
}
