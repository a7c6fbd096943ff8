import type { Problem } from "@/api";
import { itemsOf, type Json, membersOf } from "./json";
import { childPointer, isWithin } from "./pointer";

/** Whether a value is worked out only when its flow runs. */
export const isExpression = (value: Json | undefined) =>
  value?.type === "string" && value.value.includes("${{");

function expressionsIn(json: Json | undefined, pointer: string): string[] {
  if (isExpression(json)) return [pointer];
  return [
    ...itemsOf(json).flatMap((item, at) => expressionsIn(item, childPointer(pointer, at))),
    ...membersOf(json).flatMap(({ key, value }) => expressionsIn(value, childPointer(pointer, key.value))),
  ];
}

/** Leaves out what a schema says of expressions, whose values it cannot know. */
export function besideExpressions(problems: Problem[], json: Json): Problem[] {
  const pointers = expressionsIn(json, "");
  if (pointers.length === 0) return problems;
  return problems.filter((problem) => !pointers.some((pointer) => isWithin(problem.pointer, pointer)));
}
