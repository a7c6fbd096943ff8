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

test("a steady query's snapshot changes only with its answer", async () => {
  let names = ["a"];
  const query = new Query(async () => [...names], { steady: true });
  await query.refresh();
  const first = query.snapshot;
  await query.refresh();
  expect(query.snapshot).toBe(first);
  names = ["b"];
  await query.refresh();
  expect(query.snapshot).toEqual({ data: ["b"] });
});

test("a query that is slow to answer rests for as long between delayed refreshes", async () => {
  vi.useFakeTimers();
  let requests = 0;
  const query = new Query(() => new Promise((answer) => setTimeout(answer, 500, ++requests)));
  const invalidateFor = async (ms: number) => {
    for (let elapsed = 0; elapsed < ms; elapsed += 10) {
      query.invalidate(100);
      await vi.advanceTimersByTimeAsync(10);
    }
  };
  await invalidateFor(2500);
  requests = 0;
  await invalidateFor(5000);
  vi.useRealTimers();
  // With no rest it would be asked ten times.
  expect(requests).toBe(5);
});
