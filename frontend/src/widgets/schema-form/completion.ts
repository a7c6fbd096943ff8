import { getLocation, type JSONPath, parse } from "jsonc-parser";
import type { Shape } from "@/api";
import type { Completions } from "@/widgets/json-editor";
import { constantOf, nodeAt, type ShapeNode, typeLabel, variantsOf } from "./nodes";

const isRecord = (value: unknown): value is Record<string | number, unknown> =>
  typeof value === "object" && value !== null;

/** The node, or those of a union's variants that no tag in the value rules out. */
function alternatives(shape: Shape, node: ShapeNode, value: unknown): ShapeNode[] {
  if (node.kind !== "union") return [node];
  const contradicts = ({ name, node }: { name: string; node: number }) => {
    const tag = constantOf(nodeAt(shape, node));
    const given = isRecord(value) ? value[name] : undefined;
    return tag && "text" in tag && given !== undefined && given !== JSON.parse(tag.text);
  };
  const variants = variantsOf(shape, node);
  const suited = variants.filter((variant) => !variant.fields?.some(contradicts));
  return suited.length ? suited : variants;
}

function childrenOf(shape: Shape, parents: ShapeNode[], step: string | number): ShapeNode[] {
  const indexes = parents.flatMap((parent) => {
    if (parent.kind !== (typeof step === "number" ? "array" : "object")) return [];
    const own =
      typeof step === "number"
        ? parent.prefix?.[step]
        : parent.fields?.find(({ name }) => name === step)?.node;
    return own ?? parent.rest ?? [];
  });
  return [...new Set(indexes)].map((index) => nodeAt(shape, index));
}

/** What may describe the value at a path. `retyped` is a key of it that must not narrow the choice. */
function placeAt(shape: Shape, root: unknown, path: JSONPath, retyped?: string | number) {
  let nodes = [nodeAt(shape, 0)];
  let value = root;
  for (const step of path) {
    nodes = childrenOf(
      shape,
      nodes.flatMap((node) => alternatives(shape, node, value)),
      step,
    );
    value = isRecord(value) ? value[step] : undefined;
  }
  if (retyped !== undefined && isRecord(value)) value = { ...value, [retyped]: undefined };
  return { nodes: nodes.flatMap((node) => alternatives(shape, node, value)), value };
}

function valuesOf(shape: Shape, node: ShapeNode) {
  const options = alternatives(shape, node, undefined).flatMap((each) =>
    each.kind === "boolean"
      ? [{ value: "true", title: undefined }, { value: "false" }]
      : (each.options ?? []),
  );
  return [
    ...options.map(({ value, title }) => ({ label: value, detail: title })),
    ...(node.default && !node.secret ? [{ label: node.default, detail: "default" }] : []),
    ...(node.nullable ? [{ label: "null" }] : []),
  ];
}

/** The keys or values that fit at an offset in JSON that may be half written. */
export function completionsAt(shape: Shape, text: string, offset: number): Completions {
  const { path, isAtPropertyKey, previousNode: token } = getLocation(text, offset);
  const inToken = token && token.offset < offset && offset <= token.offset + token.length;
  const bare = /[\w.-]*$/.exec(text.slice(Math.max(0, offset - 200), offset))?.[0] ?? "";
  const from = inToken ? token.offset : offset - bare.length;
  // An unclosed string runs to the end of its line, which is not all to be replaced.
  const closed = inToken && /^".*"$|^[^"]/.test(text.slice(from, token.offset + token.length));
  const to = closed ? token.offset + token.length : offset;
  const step = path.at(-1);
  const { nodes, value } = placeAt(shape, parse(text), path.slice(0, -1), step);
  const colon = /^\s*:/.test(text.slice(to)) ? "" : ": ";
  const options = isAtPropertyKey
    ? nodes
        .flatMap((node) => node.fields ?? [])
        .filter(({ name }) => !isRecord(value) || !Object.hasOwn(value, name) || name === step)
        .map(({ name, node, required }) => ({
          label: JSON.stringify(name),
          apply: JSON.stringify(name) + colon,
          detail: typeLabel(shape, nodeAt(shape, node)) + (required ? ", required" : ""),
          boost: required ? 1 : 0,
        }))
    : childrenOf(shape, step === undefined ? [] : nodes, step ?? "").flatMap((node) => valuesOf(shape, node));
  return { from, to, options: [...new Map(options.map((option) => [option.label, option])).values()] };
}
