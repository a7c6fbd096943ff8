import type { Shape } from "@/api";
import { type Json, memberOf, membersOf, parseJson, sameJson } from "./json";
import { readNumber } from "./numbers";

export type ShapeNode = Shape["nodes"][number];

// Beyond this many, rows are slower to read and to draw than the JSON.
const mostRows = 500;

const anyNode: ShapeNode = { kind: "any" };

export const nodeAt = (shape: Shape, index: number | undefined): ShapeNode =>
  shape.nodes[index ?? -1] ?? anyNode;

export const constantOf = (node: ShapeNode) =>
  node.options?.length === 1 ? parseJson(node.options[0]?.value) : undefined;

/** A union's variants, with those of the unions inside it. */
export function variantsOf(shape: Shape, union: ShapeNode): ShapeNode[] {
  const reached = new Set([union]);
  const visit = (node: ShapeNode): ShapeNode[] =>
    (node.variants ?? []).flatMap((index) => {
      const variant = nodeAt(shape, index);
      if (reached.has(variant)) return [];
      reached.add(variant);
      return variant.kind === "union" ? visit(variant) : [variant];
    });
  return visit(union);
}

export function optionIndex(node: ShapeNode, value: Json | undefined): number {
  if (!value || !node.options) return -1;
  const spelledAlike = "text" in value ? node.options.findIndex((option) => option.value === value.text) : -1;
  return spelledAlike >= 0
    ? spelledAlike
    : node.options.findIndex((option) => sameJson(parseJson(option.value), value));
}

/** Whether the node's control can show the value without hiding or misreporting any of it. */
export function canShow(shape: Shape, node: ShapeNode, value: Json | undefined): boolean {
  if (!value || value.type === "null") return true;
  switch (node.kind) {
    case "any":
      return true;
    case "integer":
    case "number":
      // A half-typed number is held as a string, but "42" must not pass for 42.
      return value.type === "string"
        ? /^.+$/.test(value.value) && !readNumber(value.value)
        : value.type === "number";
    case "enum":
      return optionIndex(node, value) >= 0;
    case "union":
      return variantsOf(shape, node).some((variant) => canShow(shape, variant, value));
    case "array":
      return value.type === "array" && value.items.length <= mostRows;
    case "object":
      return value.type === "object" && value.members.length <= mostRows + (node.fields?.length ?? 0);
    default:
      return value.type === node.kind;
  }
}

/** The suitability of a value that has another variant's tag. */
export const unsuited = -1e6;

/** How well a value suits a variant: its tag counts most, then its type, then its keys. */
export function suitability(shape: Shape, variant: ShapeNode, value: Json): number {
  if (!canShow(shape, variant, value)) return -Infinity;
  if (variant.kind === "any") return -1e3;
  if (value.type === "string" && (variant.kind === "integer" || variant.kind === "number")) return -2e3;
  let score = variant.rest === undefined ? -membersOf(value).length : 0;
  for (const field of variant.fields ?? []) {
    const member = memberOf(value, field.name);
    const tag = constantOf(nodeAt(shape, field.node));
    if (member && tag && !sameJson(member, tag)) return unsuited;
    score += member ? 2 : field.required ? -1 : 0;
  }
  return score;
}

export function typeLabel(shape: Shape, node: ShapeNode): string {
  if (node.kind === "array" && node.prefix) return "tuple";
  const item = nodeAt(shape, node.rest).kind;
  if (node.kind === "array" && item !== "union") return `${item}[]`;
  if (node.kind === "union") return "one of";
  const format = node.mediaType ?? node.format ?? node.encoding;
  return format ? `${node.kind} · ${format}` : node.kind;
}

export function variantLabel(shape: Shape, variant: ShapeNode): string {
  const fields = variant.fields ?? [];
  const tag = fields.find((field) => constantOf(nodeAt(shape, field.node)));
  const tagged = tag && `${tag.name}: ${nodeAt(shape, tag.node).options?.[0]?.value}`;
  const keys = fields.length ? `{ ${fields.map((field) => field.name).join(", ")} }` : undefined;
  return variant.title ?? variant.name ?? tagged ?? keys ?? typeLabel(shape, variant);
}

export type Option = NonNullable<ShapeNode["options"]>[number];

export function optionLabel({ title, value }: Option): string {
  const json = parseJson(value);
  // Quotes stay where a string could be taken for another literal.
  const bare = json?.type === "string" && json.value.trim() !== "" && !parseJson(json.value);
  return title ?? (bare ? json.value : value);
}
