import { expect, test } from "vitest";
import { measure } from "./geometry";

test("a list that fits a browser scrolls pixel for pixel", () => {
  expect(measure(1000, 20, 400, 210)).toMatchObject({ height: 20_000, scrollTop: 210, first: 10, count: 21 });
});

test("a list shorter than its view stays at the top", () => {
  expect(measure(3, 20, 400, Infinity)).toMatchObject({ offset: 0, scrollTop: 0, first: 0 });
});

test.each([400_001, 10_000_000, 134_000_000])("both ends of %i rows are within reach", (total) => {
  expect(measure(total, 20, 400, -50)).toMatchObject({ scrollTop: 0, first: 0 });
  const end = measure(total, 20, 400, Infinity);
  expect(end.height).toBeLessThan(2 ** 24);
  expect(end).toMatchObject({ scrollTop: end.height - 400, first: total - 20 });
});
