import { expect, test } from "vitest";
import { formatCount, formatDay, formatDuration, formatSize } from "./format";

test("rounding never spills over a unit", () => {
  expect([0, 999.6, 59_960, 119_700].map(formatDuration)).toEqual([
    "<1 ms",
    "1.0 s",
    "1 min 0 s",
    "2 min 0 s",
  ]);
  expect([999, 1000, 999_960].map(formatSize)).toEqual(["999 B", "1.0 KB", "1.0 MB"]);
});

test("counts are grouped and pluralised", () => {
  expect([1, 0, 1_234_567].map((count) => formatCount(count, "tool"))).toEqual([
    "1 tool",
    "0 tools",
    "1,234,567 tools",
  ]);
});

test("days change at local midnight", () => {
  const now = new Date(2026, 2, 10, 0, 5).getTime();
  const days = [10, 9, 4].map((day) => formatDay(new Date(2026, 2, day, 23, 59).getTime(), now));
  expect(days).toEqual(["Today", "Yesterday", "Mar 4, 2026"]);
});
