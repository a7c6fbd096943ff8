import { expect, test } from "vitest";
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
