import { object } from "./schema.mjs";

export const mended = process.argv.includes("--mended");
export const tools = new Map();

// A refusal is an answer that the author meant to give. Any other exception is a bug.
export class Refusal extends Error {}
export function refuse(message) {
  throw new Refusal(message);
}

// `returns` declares an output schema; `unchecked` names arguments that the draft forgets to validate.
const register = (readOnlyHint) => (name, description, input, run) => {
  const tool = { name, description, inputSchema: object(input), annotations: { readOnlyHint } };
  const entry = { tool, run, skipped: [] };
  tools.set(name, entry);
  return {
    returns: (output) => Object.assign(tool, { outputSchema: object(output) }),
    unchecked: (...names) => Object.assign(entry, { skipped: mended ? [] : names }),
  };
};
export const reader = register(true);
export const writer = register(false);

export const say = (text) => ({ content: [{ type: "text", text }] });
export const json = (value) => ({ ...say(JSON.stringify(value)), structuredContent: value });

export function page(rows, cursor = "p0", size = 5) {
  if (!/^p\d{1,6}$/.test(cursor)) refuse("Unknown cursor. Pass the nextCursor of the page before.");
  const start = Number(cursor.slice(1));
  const end = start + size;
  return { items: rows.slice(start, end), nextCursor: end < rows.length ? `p${end}` : undefined };
}
