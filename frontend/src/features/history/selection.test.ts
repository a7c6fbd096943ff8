import { expect, test } from "vitest";
import { extendTo, toggle } from "./selection";

test("a range runs either way from its anchor, and keeps it", () => {
  expect(extendTo(2, 7, [9, 7, 4, 2])).toEqual({ ids: [7, 4, 2], anchor: 7 });
  expect(extendTo(9, 7, [9, 7, 4, 2])).toEqual({ ids: [9, 7], anchor: 7 });
  expect(extendTo(4, 1, [9, 7, 4, 2])).toEqual({ ids: [4], anchor: 4 });
});

test("toggling takes in the call that was clicked before, but not one that is merely shown", () => {
  expect(toggle(4, { ids: [], anchor: 7 }, 7).ids).toEqual([7, 4]);
  expect(toggle(4, { ids: [] }, 7).ids).toEqual([4]);
  expect(toggle(4, { ids: [7, 4], anchor: 4 }, 7).ids).toEqual([7]);
});
