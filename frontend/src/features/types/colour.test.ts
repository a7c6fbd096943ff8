import { expect, test } from "vitest";
import { colour } from "./colour";

test("colouring keeps every character, and a wrapped comment stays one", () => {
  const lines = ["  /** A type:", "string */", '  größe?: "a\\"b" | null;', ""];
  const rows = lines.map((text, index) => ({
    index,
    line: index === 1 ? 0 : index + 1,
    depth: 0,
    foldable: false,
    hidden: 0,
    closing: "",
    tokens: [{ kind: "text" as const, text }],
  }));
  const coloured = colour({ total: rows.length, json: false, rows }).rows.map(({ tokens }) => tokens);
  expect(coloured.map((tokens) => tokens.map(({ text }) => text).join(""))).toEqual(lines);
  expect(coloured.map((tokens) => tokens.map(({ kind }) => kind).filter((kind) => kind !== "text"))).toEqual([
    ["punctuation"],
    ["punctuation"],
    ["key", "string", "keyword"],
    [],
  ]);
});
