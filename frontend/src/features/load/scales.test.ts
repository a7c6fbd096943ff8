import { expect, test } from "vitest";
import { formatLatency, formatTick, linearTicks, logTicks, shareText, spreadOut } from "./scales";

test("a latency keeps three digits where rounding carries", () => {
  expect([0.0421, 9.996, 999.7].map(formatLatency)).toEqual(["0.042 ms", "10.0 ms", "1.00 s"]);
});

test("ticks are round, and thin out to fit", () => {
  expect(linearTicks(0, 0.35, 4).map(formatTick)).toEqual(["0", "0.1 ms", "0.2 ms", "0.3 ms"]);
  expect(logTicks(0.8, 30, 6)).toEqual([1, 2, 5, 10, 20]);
  expect(logTicks(0.8, 3000, 6)).toEqual([1, 10, 100, 1000]);
  expect(logTicks(4, 4, 6)).toEqual([4]);
});

test("labels that crowd an edge stay apart and inside", () => {
  expect(spreadOut([0, 98, 99], 20, 10, 100)).toEqual([10, 80, 100]);
});

test("a share is never rounded to none or to all", () => {
  const shares = [1, 2500, 9999, 10000].map((part) => shareText(part, 10000));
  expect(shares).toEqual(["<0.1%", "25%", ">99.9%", "100%"]);
});
