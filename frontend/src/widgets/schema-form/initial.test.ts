import { expect, test } from "vitest";
import type { Shape } from "@/api";
import { initialArguments, switchVariant } from "./initial";
import { parseJson } from "./json";
import { canShow, nodeAt, type ShapeNode, suitability } from "./nodes";
import { setPosition } from "./positions";

const required = (name: string, node: number) => ({ name, node, required: true });
const objectOf = (...nodes: ShapeNode[]): Shape => ({
  nodes: [{ kind: "object", fields: nodes.map((_, at) => required(`f${at}`, at + 1)) }, ...nodes],
});
const compact = (text: string) => text.replace(/\s/g, "");

test("required fields start at their default, else empty, and no number is made up", () => {
  const shape = objectOf(
    { kind: "number", default: "1.0" },
    { kind: "string" },
    { kind: "boolean" },
    { kind: "array", rest: 2 },
    { kind: "integer" },
    { kind: "enum", options: [{ value: '"tag"' }] },
  );
  expect(compact(initialArguments(shape))).toBe('{"f0":1.0,"f1":"","f2":false,"f3":[],"f5":"tag"}');
});

test("an optional default is left out unless it is prefilled", () => {
  const shape: Shape = {
    nodes: [
      { kind: "object", fields: [{ name: "n", node: 1 }] },
      { kind: "number", default: "2.50" },
    ],
  };
  expect(initialArguments(shape)).toBe("{}");
  expect(compact(initialArguments(shape, '{"n":2.50}'))).toBe('{"n":2.50}');
});

test("required recursion and doubling both end", () => {
  expect(initialArguments({ nodes: [{ kind: "object", fields: [required("next", 0)] }] })).toBe("{}");
  const nodes = Array.from(
    { length: 60 },
    (_, at): ShapeNode => ({
      kind: "object",
      fields: [required("a", at + 1), required("b", at + 1)],
    }),
  );
  expect(compact(initialArguments({ nodes })).length).toBeLessThan(20_000);
});

const payment: Shape = {
  nodes: [
    { kind: "union", variants: [1, 2] },
    { kind: "object", fields: [required("kind", 3), required("code", 5), { name: "memo", node: 6 }] },
    { kind: "object", fields: [required("kind", 4), { name: "memo", node: 6 }] },
    { kind: "enum", options: [{ value: '"voucher"' }] },
    { kind: "enum", options: [{ value: '"invoice"' }] },
    { kind: "string" },
    { kind: "string" },
  ],
};
const [voucher, invoice] = [nodeAt(payment, 1), nodeAt(payment, 2)];

test("switching variant sets the tag and keeps only what both share", () => {
  const value = parseJson('{"kind":"voucher","code":"X1","memo":"rent"}');
  expect(switchVariant(payment, value, voucher, invoice)).toEqual(
    parseJson('{"kind":"invoice","memo":"rent"}'),
  );
});

test("a tag outweighs the other keys in finding a value's variant", () => {
  const value = parseJson('{"kind":"invoice","code":"X1"}') ?? expect.fail();
  expect(suitability(payment, invoice, value)).toBeGreaterThan(suitability(payment, voucher, value));
});

test.each([
  ["number", "1.0", true],
  ["number", '"-"', true],
  ["number", '"42"', false],
  ["string", "42", false],
  ["boolean", '"true"', false],
  ["array", "{}", false],
] as const)("whether a %s control can show %s is %s", (kind, text, shown) => {
  expect(canShow(payment, { kind }, parseJson(text))).toBe(shown);
});

test("a tuple's number starts unset, and its positions never move", () => {
  const tuple = (...prefix: number[]): Shape => ({
    nodes: [...objectOf({ kind: "array", prefix }).nodes, { kind: "string" }, { kind: "integer" }],
  });
  expect(compact(initialArguments(tuple(2, 3)))).toBe('{"f0":[""]}');
  expect(compact(initialArguments(tuple(3, 3)))).toBe('{"f0":[]}');
  expect(compact(initialArguments(tuple(3, 2)))).toBe('{"f0":[null,""]}');

  const [one, two] = [parseJson("1"), parseJson("2")];
  expect(setPosition([undefined, undefined], "/1", two)).toEqual(parseJson("[null,2]"));
  expect(setPosition([one, two], "/0", undefined)).toEqual(parseJson("[null,2]"));
  expect(setPosition([one, two], "/1", undefined)).toEqual(parseJson("[1]"));
  expect(setPosition([one, undefined], "/1/x", two)).toEqual(parseJson('[1,{"x":2}]'));
});
