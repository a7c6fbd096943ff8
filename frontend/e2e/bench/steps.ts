import { setTimeout as sleep } from "node:timers/promises";
import type { NativeWindow } from "../support/window";
import { shows, type Timing, time, typical } from "./stopwatch";

export const treeItem = (name: string) => `[role=treeitem][aria-label="${name}"]`;
export const field = '[aria-label="Request"] :is(input, textarea)';
export const result = '[aria-label="Response"] [aria-busy="false"]';

/** Lets the last step's work finish, as a person's pause would. A smoke run has no figures to protect. */
export const settle = () => sleep(process.argv.includes("--smoke") ? 0 : 400);

/** So many different values of about one size, so that no result can pass for the next. */
export const around = (value: number, runs: number) => Array.from({ length: runs }, (_, i) => value + i);

/** A timing as the fields of a row. */
export const figure = ({ ms, stallMs }: Timing) => ({ ours: ms, unit: "ms" as const, stallMs });

export async function timeClick(window: NativeWindow, selector: string, text: string, done: string) {
  await window.hover(selector, text);
  await settle();
  return time(window, "pointerdown", done, () => window.clickHere());
}

/** Times one press of a key, as xdotool names it. */
export async function timeKey(window: NativeWindow, key: string, done: string) {
  await settle();
  return time(window, "keydown", done, () => window.press(key));
}

/** Opens a saved server's overview and connects it, until `tool` is in the tree. */
export async function timeConnect(window: NativeWindow, server: string, tool: string) {
  await window.click(treeItem(server));
  return timeClick(window, "header button", "Connect", shows(treeItem(tool)));
}

/** Runs a tool of one field, once for each value, and waits each time for that value's marker. */
export async function timeRuns(
  window: NativeWindow,
  tool: string,
  values: number[],
  marker: (value: number) => string,
) {
  await window.click(treeItem(tool));
  await window.waitFor("h1 + span", tool);
  const timings: Timing[] = [];
  for (const value of values) {
    await window.click(field);
    await window.press("ctrl+a");
    await window.type(String(value));
    timings.push(await timeClick(window, "header button", "Run", shows(result, marker(value))));
  }
  return typical(timings);
}
