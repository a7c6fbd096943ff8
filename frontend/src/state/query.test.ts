import { expect, test, vi } from "vitest";
import { Query } from "./query";

test("refreshes that arrive during a request cause exactly one more", async () => {
  let requests = 0;
  const query = new Query(async () => ++requests);
  await Promise.all(Array.from({ length: 50 }, () => query.refresh()));
  expect(query.snapshot).toEqual({ data: 2 });
});

test("a failure is shown, and the next refresh recovers", async () => {
  const error = new Error("locked");
  const query = new Query<string>(() => Promise.reject(error));
  await query.refresh();
  expect(query.snapshot).toEqual({ error });
  query.fetch = async () => "open";
  await query.refresh();
  expect(query.snapshot).toEqual({ data: "open" });
});

test("a stream of delayed invalidations neither floods nor starves the query", async () => {
  vi.useFakeTimers();
  let requests = 0;
  const query = new Query(async () => ++requests);
  for (let elapsed = 0; elapsed < 300; elapsed += 10) {
    query.invalidate(100);
    await vi.advanceTimersByTimeAsync(10);
  }
  vi.useRealTimers();
  expect(requests).toBe(3);
});
