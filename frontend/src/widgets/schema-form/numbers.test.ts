import { expect, test } from "vitest";
import { printJson } from "./json";
import { readNumber } from "./numbers";

test.each([
  [".5", "0.5"],
  ["-.50", "-0.50"],
  ["5.", "5"],
  ["+007", "7"],
  ["0", "0"],
  ["-0", "-0"],
  [" 1.0 ", "1.0"],
  ["1.E+3", "1E+3"],
  ["9007199254740993", "9007199254740993"],
  ["null", "null"],
  ...["", ".", "-", "+-1", "e5", "1e", "1,5", "0x10", "true", '"1"'].map((text) => [text, undefined]),
])("%j in a number's box is %s", (text = "", json) => {
  const read = readNumber(text);
  expect(read && printJson(read)).toBe(json);
});
