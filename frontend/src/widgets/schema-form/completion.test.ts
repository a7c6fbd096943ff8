import { expect, test } from "vitest";
import type { Shape } from "@/api";
import { completionsAt } from "./completion";

const shape: Shape = {
  nodes: [
    {
      kind: "object",
      fields: [
        { name: "pets", node: 1 },
        { name: "rush", node: 7 },
      ],
    },
    { kind: "array", rest: 2 },
    { kind: "union", variants: [3, 4] },
    {
      kind: "object",
      fields: [
        { name: "kind", node: 5 },
        { name: "purrs", node: 7 },
      ],
    },
    {
      kind: "object",
      fields: [
        { name: "kind", node: 6 },
        { name: "barks", node: 7 },
      ],
    },
    { kind: "enum", options: [{ value: '"cat"' }] },
    { kind: "enum", options: [{ value: '"dog"' }] },
    { kind: "boolean", nullable: true },
  ],
};

test.each([
  ["{|}", ['{"pets": }', '{"rush": }']],
  ['{"pets":[],"r|"}', ['{"pets":[],"rush": }']],
  ['{"pets":[],"r|}', ['{"pets":[],"rush": }']],
  ['{"pets":[],ru|}', ['{"pets":[],"rush": }']],
  ['{"r|x":1,"pets":[]}', ['{"rush":1,"pets":[]}']],
  ['{"rush":t|}', ['{"rush":true}', '{"rush":false}', '{"rush":null}']],
  ['{"pets":[{"kind":"c|at"}]}', ['{"pets":[{"kind":"cat"}]}', '{"pets":[{"kind":"dog"}]}']],
  ['{"pets":[{"kind":"dog","|"}]}', ['{"pets":[{"kind":"dog","barks": }]}']],
  ['{"other":{"|"}}', []],
])("%s completes", (marked, expected) => {
  const text = marked.replace("|", "");
  const { from, to, options } = completionsAt(shape, text, marked.indexOf("|"));
  expect(options.map(({ label, apply }) => text.slice(0, from) + (apply ?? label) + text.slice(to))).toEqual(
    expected,
  );
});
