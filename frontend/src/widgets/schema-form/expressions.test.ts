import { expect, test } from "vitest";
import { besideExpressions } from "./expressions";
import { jsonNull, parseJson } from "./json";
import { rebased } from "./pointer";

test("only the problems of expressions are left out", () => {
  const json = parseJson(`{"a": "\${{ $n }}", "ab": "x", "list": [1, "\${{ $n }}"]}`) ?? jsonNull;
  const problems = ["/a", "/ab", "/list/0", "/list/1"].map((pointer) => ({ pointer, message: "wrong" }));
  expect(besideExpressions(problems, json).map(({ pointer }) => pointer)).toEqual(["/ab", "/list/0"]);
});

test("an edit is laid over changes made elsewhere", () => {
  const merged = rebased(`{"a":1,"b":2,"c":3}`, `{"a":9007199254740993,"b":2}`, `{"a":1,"b":5,"c":3,"d":4}`);
  expect(merged.replace(/\s/g, "")).toBe(`{"a":9007199254740993,"b":5,"d":4}`);
});
