import { expect, test } from "vitest";
import { rank } from "./ranking";

const items = ["consume", "get sum", "setup menu", "summary", "echo"].map((text) => ({ id: text, text }));
const ranked = (query: string, recents: string[] = []) => rank(items, query, recents).map((item) => item.id);

test("prefers a prefix, then a word, then a part of one, then scattered letters", () => {
  expect(ranked("SUM")).toEqual(["summary", "get sum", "consume", "setup menu"]);
});

test("needs every word, in any order", () => {
  expect(ranked("sum get")).toEqual(["get sum"]);
});

test("with no query, lists recents first and the rest as given", () => {
  expect(ranked("", ["echo", "summary"])).toEqual(["echo", "summary", "consume", "get sum", "setup menu"]);
});

test("recency does not beat a better match", () => {
  expect(ranked("sum", ["consume"])[0]).toBe("summary");
});
