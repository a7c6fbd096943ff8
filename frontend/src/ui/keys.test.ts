import { expect, test } from "vitest";
import { matchesKeys } from "./keys";

const press = (key: string, code: string, held: object) => ({
  key,
  code,
  ctrlKey: false,
  metaKey: false,
  shiftKey: false,
  altKey: false,
  ...held,
});

test("Mod is Command on a Mac and Control elsewhere", () => {
  const control = press("k", "KeyK", { ctrlKey: true });
  expect(matchesKeys(control, "Mod+K", false)).toBe(true);
  expect(matchesKeys(control, "Mod+K", true)).toBe(false);
  expect(matchesKeys(press("k", "KeyK", { metaKey: true }), "Mod+K", true)).toBe(true);
});

test("an extra modifier makes another shortcut", () => {
  expect(matchesKeys(press("K", "KeyK", { ctrlKey: true, shiftKey: true }), "Mod+K", false)).toBe(false);
});

test("works on Cyrillic, Dvorak and German layouts", () => {
  expect(matchesKeys(press("л", "KeyK", { ctrlKey: true }), "Mod+K", false)).toBe(true);
  expect(matchesKeys(press("t", "KeyK", { ctrlKey: true }), "Mod+K", false)).toBe(false);
  expect(matchesKeys(press("/", "Digit7", { ctrlKey: true, shiftKey: true }), "Mod+/", false)).toBe(true);
});
