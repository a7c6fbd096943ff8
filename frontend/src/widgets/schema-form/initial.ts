import type { Shape } from "@/api";
import {
  type Json,
  jsonArray,
  jsonBoolean,
  jsonNull,
  jsonObject,
  jsonString,
  memberOf,
  membersOf,
  parseJson,
  printJson,
} from "./json";
import { constantOf, nodeAt, type ShapeNode, variantsOf } from "./nodes";
import { childPointer, setAt } from "./pointer";
import { packed } from "./positions";

// Required objects that share definitions multiply at every level.
const mostValues = 2000;
const deepest = 32;

/**
 * What a required field holds until it is touched: its default, else "", false or [], or an object
 * of its own required fields. Nothing is made up for a number or a choice.
 */
export function initialValue(shape: Shape, node: ShapeNode): Json | undefined {
  return parseJson(node.default) ?? emptyValue(shape, node);
}

/** The same without the node's own default. */
export function emptyValue(shape: Shape, root: ShapeNode): Json | undefined {
  let left = mostValues;
  const initial = (node: ShapeNode, open: ShapeNode[]) =>
    left-- > 0 ? (parseJson(node.default) ?? empty(node, open)) : undefined;

  function empty(node: ShapeNode, open: ShapeNode[]): Json | undefined {
    if (open.includes(node) || open.length > deepest) return undefined;
    const inside = [...open, node];
    switch (node.kind) {
      case "string":
        return jsonString("");
      case "boolean":
        return jsonBoolean(false);
      case "null":
        return jsonNull;
      case "enum":
        return constantOf(node);
      case "array":
        return jsonArray(packed((node.prefix ?? []).map((slot) => initial(nodeAt(shape, slot), inside))));
      case "object":
        return jsonObject(
          (node.fields ?? []).flatMap((field) => {
            const value = field.required && initial(nodeAt(shape, field.node), inside);
            return value ? [{ key: jsonString(field.name), value }] : [];
          }),
        );
      case "union": {
        const [first] = variantsOf(shape, node);
        return first && initial(first, inside);
      }
      default:
        return undefined;
    }
  }
  return empty(root, []);
}

/** The value of a new row, which unlike a field cannot be left out. */
export function newRowValue(shape: Shape, node: ShapeNode): Json {
  return initialValue(shape, node) ?? parseJson(node.options?.[0]?.value) ?? jsonString("");
}

/** The arguments of an untouched form, as JSON text, with `prefilled` laid over them. */
export function initialArguments(shape: Shape | undefined, prefilled?: string): string {
  const initial = shape && emptyValue(shape, nodeAt(shape, 0));
  let root = jsonObject(membersOf(initial));
  for (const { key, value } of membersOf(parseJson(prefilled)))
    root = setAt(root, childPointer("", key.value), value) ?? root;
  return printJson(root);
}

/** Whether a required text field at the top is empty, which most schemas allow. */
export function hasEmptyRequired(shape: Shape, json: string): boolean {
  const root = parseJson(json);
  return (nodeAt(shape, 0).fields ?? []).some(({ name, required }) => {
    const value = memberOf(root, name);
    return required && value?.type === "string" && value.value === "";
  });
}

/** The value after choosing another variant: what it held `earlier` or else its own fields, and the fields that both share. */
export function switchVariant(
  shape: Shape,
  value: Json | undefined,
  from: ShapeNode | undefined,
  to: ShapeNode,
  earlier?: Json,
) {
  let next = earlier ?? initialValue(shape, to);
  for (const field of to.fields ?? []) {
    const shared = from?.fields?.some(({ name, node }) => name === field.name && node === field.node);
    const kept = shared && memberOf(value, field.name);
    if (kept) next = setAt(next, childPointer("", field.name), kept);
  }
  return next;
}
