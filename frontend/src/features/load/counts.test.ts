import { expect, test } from "vitest";
import { readCount } from "./counts";

test.each(["1000", " 1000 ", "1,000", "1 000"])("%j is a thousand", (text) => {
  expect(readCount(text)).toEqual({ count: 1000 });
});

test.each(["1.5", "1,5", "0", "-1", "", "1e3", "9".repeat(16)])("%j is refused with a reason", (text) => {
  expect(readCount(text)).toEqual({ count: 0, problem: expect.any(String) });
});
