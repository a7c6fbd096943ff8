import fc from "fast-check";
import { expect, test } from "vitest";
import { applyEdit, findEdit } from "@/ui/textEdits";
import { isMask, keepMasksWhole, losesMask, splitAtMasks } from "./masks";

/** Types over a selection, which is found again from the box's new text as the field does it. */
function type(value: string, start: number, end: number, text: string) {
  const inBox = applyEdit(value, { start, end, text });
  return applyEdit(value, keepMasksWhole(value, findEdit(value, inBox, start, start + text.length)));
}

test.each([
  ["before it", 2, 2, "[", "a=[[masked:k]&b"],
  ["after it", 12, 12, "]", "a=[masked:k]]&b"],
  ["of its first character", 2, 3, "", "a=&b"],
  ["of its last character", 11, 12, "9", "a=9&b"],
  ["in its label", 11, 11, "2", "a=2&b"],
  ["that reaches into it", 0, 5, "c", "c&b"],
  ["that begins and ends like it", 2, 12, "[1]", "a=[1]&b"],
])("an edit %s leaves a mask whole or gone", (_, start, end, text, expected) => {
  expect(type("a=[masked:k]&b", start, end, text)).toBe(expected);
});

test("an undo beside a mask keeps it, though no caret says where it was", () => {
  const [value, undone] = ["[masked:k]", "[masked:k]x]"];
  expect(applyEdit(value, keepMasksWhole(value, findEdit(value, undone)))).toBe(undone);
});

test("only a mask with nothing around it is a mask", () => {
  expect(["[masked:k]", "a[masked:k]", "[masked:a b]", ""].map(isMask)).toEqual([true, false, false, false]);
});

test("an edit takes out the pieces that it touches, and no others", () => {
  const character = fc.constantFrom(..."xy=[]\n");
  const pieces = fc.array(fc.oneof(character, fc.constantFrom("[masked:k]", "[masked:k-2]")));
  const typed = fc.string({ unit: character, maxLength: 3 });
  fc.assert(
    fc.property(pieces, fc.nat(), fc.nat(), typed, (pieces, one, other, text) => {
      const value = pieces.join("");
      const [start = 0, end = 0] = [one, other].map((at) => at % (value.length + 1)).sort((a, b) => a - b);
      const offsetOf = (at: number) => pieces.slice(0, at).join("").length;
      const head = pieces.filter((_, at) => offsetOf(at + 1) <= start).join("");
      const tail = pieces.filter((_, at) => offsetOf(at) >= end).join("");
      const inBox = applyEdit(value, { start, end, text });
      // Retyping the bracket of a mask breaks nothing.
      const edited = type(value, start, end, text);
      expect(edited).toBe(losesMask(value, inBox) ? head + text + tail : inBox);
      const aroundMasks = splitAtMasks(edited).filter((piece) => !isMask(piece));
      expect(aroundMasks.join("")).toMatch(/^[xy=[\]\n]*$/);
    }),
    { seed: 1, numRuns: 2000 },
  );
});
