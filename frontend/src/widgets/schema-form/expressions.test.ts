import { expect, test } from "vitest";
import { besideExpressions } from "./expressions";
import { jsonNull, parseJson } from "./json";

test("only the problems of expressions are left out", () => {
  const json = parseJson(`{"a": "\${{ $n }}", "ab": "x", "list": [1, "\${{ $n }}"]}`) ?? jsonNull;
  const problems = ["/a", "/ab", "/list/0", "/list/1"].map((pointer) => ({ pointer, message: "wrong" }));
  expect(besideExpressions(problems, json).map(({ pointer }) => pointer)).toEqual(["/ab", "/list/0"]);
});
