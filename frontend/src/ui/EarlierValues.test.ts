import { expect, test } from "vitest";
import { EarlierValues } from "./EarlierValues";
import { asShown } from "./textEdits";

const showing = (text: string) => (value: string) => asShown(value) === text;

test("undo and redo pass a run of keys, and tell apart values that look the same", () => {
  const earlier = new EarlierValues();
  earlier.noteEdit("a\r\nb", "a\nb");
  earlier.noteEdit("a\nb", "x");
  earlier.noteEdit("x", "xy");
  expect(earlier.undo("xy", showing("a\nb"))).toBe("a\nb");
  expect(earlier.undo("a\nb", showing("a\nb"))).toBe("a\r\nb");
  expect(earlier.redo("a\r\nb", showing("a\nb"))).toBe("a\nb");
  expect(earlier.redo("a\nb", showing("xy"))).toBe("xy");
  expect(earlier.undo("xy", showing("other"))).toBeUndefined();
});
