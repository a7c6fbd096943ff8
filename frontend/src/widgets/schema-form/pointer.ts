import type { Problem } from "@/api";
import { type Json, jsonArray, jsonObject, jsonString, membersOf } from "./json";

export const childPointer = (parent: string, key: string | number) =>
  `${parent}/${String(key).replaceAll("~", "~0").replaceAll("/", "~1")}`;

export const tokensOf = (pointer: string) =>
  pointer
    .split("/")
    .slice(1)
    .map((token) => token.replaceAll("~1", "/").replaceAll("~0", "~"));

/** A pointer as people write it, such as `lines.0.sku`. */
export const pathOf = (pointer: string) => tokensOf(pointer).join(".");

export const isWithin = (pointer: string, parent: string) =>
  pointer === parent || pointer.startsWith(`${parent}/`);

const none: Problem[] = [];

/** The same empty list every time, so that a sound field has no reason to render again. */
export function problemsWithin(problems: Problem[], pointer: string): Problem[] {
  const found = problems.filter((problem) => isWithin(problem.pointer, pointer));
  return found.length ? found : none;
}

/** Sets the value at a pointer, or removes it. Everything else keeps its place and its identity. */
export function setAt(root: Json | undefined, pointer: string, value: Json | undefined): Json | undefined {
  return setIn(root, tokensOf(pointer), value);
}

function setIn(
  parent: Json | undefined,
  [key, ...rest]: string[],
  value: Json | undefined,
): Json | undefined {
  if (key === undefined) return value;
  if (parent?.type === "array") {
    const child = setIn(parent.items[Number(key)], rest, value);
    return jsonArray(parent.items.toSpliced(Number(key), 1, ...(child ? [child] : [])));
  }
  const members = membersOf(parent);
  const at = members.findLastIndex((member) => member.key.value === key);
  const old = members[at];
  const child = setIn(old?.value, rest, value);
  if (!child) return jsonObject(members.filter((member) => member.key.value !== key));
  return jsonObject(
    old
      ? members.with(at, { key: old.key, value: child })
      : [...members, { key: jsonString(key), value: child }],
  );
}
