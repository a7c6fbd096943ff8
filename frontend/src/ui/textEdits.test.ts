import fc from "fast-check";
import { expect, test } from "vitest";
import { applyEdit, asShown, findEdit, keepBreaksApart, spanInValue, withBreaksOf } from "./textEdits";

const text = fc.string({ unit: fc.constantFrom(..."ab\n") });

test("the edit that is found leads to the new text, whatever is said of the caret", () => {
  fc.assert(
    fc.property(text, text, fc.nat(12), fc.nat(12), (before, after, selectionStart, caret) => {
      expect(applyEdit(before, findEdit(before, after, selectionStart, caret))).toBe(after);
    }),
    { seed: 1 },
  );
});

test("an edit of the shown text leaves the value's other line breaks as they are", () => {
  const value = "a\r\nb\rc\nd\r\n";
  const edit = findEdit(asShown(value), "a\nb\nC\nd\n");
  expect(applyEdit(value, { ...spanInValue(value, edit), text: edit.text })).toBe("a\r\nb\rC\nd\r\n");
});

test("both characters of a line break are deleted together", () => {
  expect(spanInValue("a\r\nb", findEdit("a\nb", "ab"))).toEqual({ start: 1, end: 3 });
});

test("a typed line break is of the value's kind", () => {
  expect(["a", "a\nb", "a\r\nb"].map((value) => withBreaksOf(value, "\n"))).toEqual(["\n", "\n", "\r\n"]);
});

test("no edit makes one line break of two", () => {
  const mixed = fc.string({ unit: fc.constantFrom(..."a\r\n") });
  fc.assert(
    fc.property(mixed, mixed, fc.nat(12), fc.nat(3), (value, text, at, length) => {
      const shown = asShown(value);
      const start = Math.min(at, shown.length);
      const span = { start, end: Math.min(start + length, shown.length) };
      const edit = keepBreaksApart(value, { ...spanInValue(value, span), text });
      expect(asShown(applyEdit(value, edit))).toBe(applyEdit(shown, { ...span, text: asShown(text) }));
    }),
    { seed: 1, numRuns: 1000 },
  );
});
