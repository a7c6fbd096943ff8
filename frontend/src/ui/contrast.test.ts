import { expect, test } from "vitest";
import { vanishes } from "./contrast";

const clear = [0, 0, 0, 0];
const black = [0, 0, 0, 255];
const white = [255, 255, 255, 255];

test.each([
  ["a black glyph", [...clear, ...black], false, true],
  ["a white glyph", [...clear, ...white], true, false],
  ["white on a black tile", [...black, ...white], false, false],
  ["a colour", [...clear, 230, 60, 40, 255], false, false],
])("%s vanishes only where nothing of it stands out", (_, pixels, onLight, onDark) => {
  expect([vanishes(pixels, "light"), vanishes(pixels, "dark")]).toEqual([onLight, onDark]);
});
