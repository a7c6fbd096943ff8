import { expect, test } from "vitest";
import { rebased } from "./rebase";

function merged(base: string, edited: string, current: string) {
  const { text, clashed } = rebased(base, edited, current);
  return (clashed ? "clash " : "") + text.replace(/\s/g, "");
}

test("an edit is laid over changes made elsewhere", () => {
  expect(merged(`{"a":1,"b":2,"c":3}`, `{"a":9007199254740993,"b":2}`, `{"a":1,"b":5,"c":3,"d":4}`)).toBe(
    `{"a":9007199254740993,"b":5,"d":4}`,
  );
  expect(merged(`{"a":[{"x":1,"y":1}]}`, `{"a":[{"x":2,"y":1}]}`, `{"a":[{"x":1,"y":3}]}`)).toBe(
    `{"a":[{"x":2,"y":3}]}`,
  );
});

test("an edit follows its item to another place in the list", () => {
  expect(merged(`[{"x":1},{"x":2}]`, `[{"x":1,"y":0},{"x":2}]`, `[{"x":2},{"x":1}]`)).toBe(
    `[{"x":2},{"x":1,"y":0}]`,
  );
  expect(merged("[1,2]", "[1,7]", "[0,1,2]")).toBe("[0,1,7]");
});

test("changes to the same value clash, unless they agree", () => {
  expect(merged(`{"a":1,"b":1}`, `{"a":2,"b":1}`, `{"a":3,"b":3}`)).toBe(`clash {"a":2,"b":3}`);
  expect(merged(`{"a":1}`, `{"a":2}`, "{}")).toBe(`clash {"a":2}`);
  expect(merged(`{"a":1}`, `{"a":1,"a":2}`, `{"a":1,"b":1}`)).toBe(`clash {"a":1,"a":2}`);
  expect(merged("[1,2]", "[1,7]", "[1]")).toBe("clash [1,7]");
  expect(merged(`{"a":1}`, `{"a":2}`, `{"a":2}`)).toBe(`{"a":2}`);
});
