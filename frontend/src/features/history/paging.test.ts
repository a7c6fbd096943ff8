import { expect, test } from "vitest";
import { loadHistory, pageSize } from "./paging";

function fakeHistory(count: number) {
  const calls: { id: number; outcome: string }[] = [];
  const asked: number[] = [];
  const add = (more: number, outcome = "ok") => {
    for (let i = 0; i < more; i++) calls.unshift({ id: calls.length + 1, outcome });
  };
  const fetchPage = async (before: number) => {
    asked.push(before);
    return structuredClone(calls.filter((call) => !before || call.id < before).slice(0, pageSize));
  };
  add(count);
  return { calls, asked, add, fetchPage };
}

test("loads only as much as is wanted, and knows when it has everything", async () => {
  const { calls, fetchPage } = fakeHistory(250);
  const first = await loadHistory(fetchPage, undefined, pageSize);
  expect(first).toEqual({ calls: calls.slice(0, pageSize), complete: false });
  expect(await loadHistory(fetchPage, first, 1000)).toEqual({ calls, complete: true });
});

test.each([0, 1, pageSize, 3 * pageSize + 7])(
  "leaves no gap when %i calls arrive at once",
  async (arrivals) => {
    const { calls, add, fetchPage } = fakeHistory(250);
    const held = await loadHistory(fetchPage, undefined, 1000);
    add(arrivals);
    expect(await loadHistory(fetchPage, held, 1000)).toEqual({ calls, complete: true });
  },
);

test.each([1, 10 * pageSize])("holds and fetches no more than is wanted after %i calls", async (arrivals) => {
  const { calls, asked, add, fetchPage } = fakeHistory(pageSize);
  const held = await loadHistory(fetchPage, undefined, pageSize);
  add(arrivals);
  asked.length = 0;
  const loaded = await loadHistory(fetchPage, held, pageSize);
  expect(loaded).toEqual({ calls: calls.slice(0, pageSize), complete: false });
  expect(asked).toEqual([0]);
});

test("fetches one page when nothing older is pending", async () => {
  const { asked, add, fetchPage } = fakeHistory(550);
  const held = await loadHistory(fetchPage, undefined, 1000);
  add(1);
  asked.length = 0;
  await loadHistory(fetchPage, held, 1000);
  expect(asked).toEqual([0]);
});

test("keeps its place among calls whose ids are out of order", async () => {
  const ids = Array.from({ length: 250 }, (_, at) => (at < 120 ? 120 - at : 370 - at));
  const calls = ids.map((id) => ({ id, outcome: "ok" }));
  const fetchPage = async (before: number) => calls.slice(ids.indexOf(before) + 1).slice(0, pageSize);
  const held = await loadHistory(fetchPage, undefined, 1000);
  expect(await loadHistory(fetchPage, held, 1000)).toEqual({ calls, complete: true });
});

test("sees a pending call finish far down the list", async () => {
  const { calls, add, fetchPage } = fakeHistory(0);
  add(1, "running");
  add(350);
  const held = await loadHistory(fetchPage, undefined, 1000);
  calls[350] = { id: 1, outcome: "ok" };
  expect((await loadHistory(fetchPage, held, 1000)).calls).toEqual(calls);
});
