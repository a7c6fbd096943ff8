import fc from "fast-check";
import { expect, test } from "vitest";
import { layOut, overlap } from "./layout";

const coordinate = fc.integer({ min: -200, max: 1200 });
const box = fc.record({
  height: fc.integer({ min: 60, max: 300 }),
  place: fc.option(fc.tuple(coordinate, coordinate), { nil: undefined }),
  feeders: fc.array(fc.nat(20), { maxLength: 2 }),
});

test("places in the file are kept, and no other step covers anything", () => {
  const property = fc.property(fc.array(box, { maxLength: 30, size: "max" }), (boxes) => {
    const laid = layOut(boxes).map((point, at) => ({ height: 0, ...boxes[at], ...point }));
    for (const one of laid) {
      if (one.place) expect([one.x, one.y]).toEqual(one.place);
      else expect(laid.filter((other) => overlap(one, other))).toEqual([one]);
    }
  });
  fc.assert(property, { seed: 6 });
});

test("a row wraps after three steps, unless a wire carries on", () => {
  const rows = (feeders: number[][]) =>
    layOut(feeders.map((from) => ({ height: 52, feeders: from }))).map(({ y }) => y);
  expect(rows([[], [], [], []])).toEqual([0, 0, 0, 100]);
  expect(rows([[], [], [], [2]])).toEqual([0, 0, 0, 0]);
});
