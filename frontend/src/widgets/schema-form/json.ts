import { type Node, type ParseError, parseTree } from "jsonc-parser";

/**
 * JSON that keeps what `JSON.parse` loses: the spelling of each literal, the order of keys that
 * look like numbers, and repeated keys.
 */
export type Json =
  | { type: "string"; text: string; value: string }
  | { type: "number" | "boolean" | "null"; text: string }
  | { type: "array"; items: Json[] }
  | { type: "object"; members: Member[] };

export type JsonString = Extract<Json, { type: "string" }>;

export interface Member {
  key: JsonString;
  value: Json;
}

export const jsonNull: Json = { type: "null", text: "null" };
export const jsonBoolean = (value: boolean): Json => ({ type: "boolean", text: String(value) });
export const jsonString = (value: string): JsonString => ({
  type: "string",
  text: JSON.stringify(value),
  value,
});
export const jsonArray = (items: Json[]): Json => ({ type: "array", items });
export const jsonObject = (members: Member[]): Json => ({ type: "object", members });

export const itemsOf = (json?: Json) => (json?.type === "array" ? json.items : []);
export const membersOf = (json?: Json) => (json?.type === "object" ? json.members : []);

/** Of repeated keys the last one counts, as it does for nearly every server. */
export const memberOf = (json: Json | undefined, key: string) =>
  membersOf(json).findLast((member) => member.key.value === key)?.value;

/** Undefined unless the text is exactly one JSON value. */
export function parseJson(text: string | undefined): Json | undefined {
  if (!text) return undefined;
  const errors: ParseError[] = [];
  try {
    const root = parseTree(text, errors, { disallowComments: true });
    return root && errors.length === 0 ? fromNode(root, text) : undefined;
  } catch {
    // Nested deeply enough to overflow the stack.
    return undefined;
  }
}

function fromNode(node: Node, source: string): Json {
  const children = (parent: Node) => (parent.children ?? []).map((child) => fromNode(child, source));
  if (node.type === "array") return jsonArray(children(node));
  if (node.type === "object") {
    const pairs = (node.children ?? []).map(children) as [JsonString, Json][];
    return jsonObject(pairs.map(([key, value]) => ({ key, value })));
  }
  const text = source.slice(node.offset, node.offset + node.length);
  return node.type === "string"
    ? { type: "string", text, value: node.value }
    : { type: node.type as "number" | "boolean" | "null", text };
}

export function printJson(json: Json, indent = ""): string {
  if ("text" in json) return json.text;
  const inner = `${indent}  `;
  const [open, close, lines] =
    json.type === "array"
      ? ["[", "]", json.items.map((item) => printJson(item, inner))]
      : ["{", "}", json.members.map(({ key, value }) => `${key.text}: ${printJson(value, inner)}`)];
  return lines.length ? `${open}\n${inner}${lines.join(`,\n${inner}`)}\n${indent}${close}` : open + close;
}

/** Equal but for whitespace and the escapes in a lone string. */
export function sameJson(a: Json | undefined, b: Json | undefined): boolean {
  if (a?.type === "string" && b?.type === "string") return a.value === b.value;
  return (a && printJson(a)) === (b && printJson(b));
}
