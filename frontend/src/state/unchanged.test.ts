import fc from "fast-check";
import { expect, test } from "vitest";
import { keepUnchanged } from "./unchanged";

test("the value is always the new one, and an equal one is the old one itself", () => {
  const property = fc.property(fc.json(), fc.json(), (one, other) => {
    const before = JSON.parse(one);
    expect(keepUnchanged(before, JSON.parse(one))).toBe(before);
    expect(JSON.stringify(keepUnchanged(before, JSON.parse(other)))).toBe(other);
    expect(JSON.stringify(before)).toBe(one);
  });
  fc.assert(property, { seed: 1 });
});

test("a change to one server leaves the others as they were", () => {
  const list = (status: string) => [{ name: "a" }, { name: "b", definition: { args: ["x"] }, status }];
  const before = list("connecting");
  const now = keepUnchanged(before, list("connected"));
  expect(now).toEqual(list("connected"));
  expect(now[0]).toBe(before[0]);
  expect(now[1]?.definition).toBe(before[1]?.definition);
});
