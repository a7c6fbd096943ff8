import { join } from "node:path";
import { paths } from "../support/paths";
import type { NativeWindow } from "../support/window";
import { median, type Run, repeat } from "./scenario";
import { field, figure, timeClick, timeKey, timeRuns, treeItem } from "./steps";
import { shows, type Timing, typical } from "./stopwatch";

/** The server of odd inputs, with one more tool for each size of schema. */
export const odd = (...schemaBytes: number[]) => [
  process.execPath,
  join(paths.frontend, "e2e/servers/odd.mjs"),
  ...schemaBytes.map(String),
];

export const runOdd = (window: NativeWindow, tool: string, sizes: number[]) =>
  timeRuns(window, tool, sizes, (size) => `${tool.toUpperCase()}_${size}_OK`);

interface Sizes {
  usual: number;
  of: string;
  /** The jobs that have to read all of their input. The screen bounds the others. */
  growing?: string[];
  /** Repeats the same size. Otherwise each run adds one, so that no cache holds its answer. */
  exact?: boolean;
}

/** Reports each of the timings that `measure` gives, at the usual size and against that at ten times. */
export async function atTwoSizes(
  { report, smoke }: Run,
  { usual, of, growing = [], exact }: Sizes,
  measure: (size: number) => Promise<Record<string, Timing>>,
) {
  const sample = (size: number) => repeat(smoke ? 1 : 3, (run) => measure(exact ? size : size + run));
  const small = await sample(smoke ? Math.min(usual, 30) : usual);
  const large = smoke ? small : await sample(10 * usual);
  for (const name of Object.keys(small[0] ?? {})) {
    const figureOf = (runs: typeof small) => figure(typical(runs.flatMap((timings) => timings[name] ?? [])));
    const what = (size: number) => `${name}, ${size.toLocaleString("en-US")} ${of}`;
    report({ what: what(usual), ...figureOf(small) });
    report({
      what: what(10 * usual),
      ...figureOf(large),
      against: { name: "a tenth", value: figureOf(small).ours },
      goal: { ratio: growing.includes(name) ? 12 : 2 },
    });
  }
}

/** Leaves an action chosen in the palette, for Return to run. */
export async function choose(window: NativeWindow, action: string) {
  await window.press("ctrl+k");
  await window.waitFor("[role=dialog] input:focus");
  await window.type(action.slice(5, 14).toLowerCase());
  await window.waitFor("[role=option][aria-selected=true]", action);
}

/** Opens a tool of the odd server, types in its first field, and closes it. */
export async function timeForm(window: NativeWindow, tool: string) {
  const opening = await timeClick(
    window,
    treeItem(tool),
    "",
    shows('[aria-label="Request"] label', "field_1"),
  );
  await window.click(field);
  await window.press("ctrl+a");
  const keystrokes = await repeat(3, (typed) =>
    timeKey(window, "a", `document.activeElement.value === "${"a".repeat(typed + 1)}"`),
  );
  await window.press("BackSpace", "ctrl+w");
  return { "Opening a form": opening, "A keystroke in a form": typical(keystrokes) };
}

/** Drags the canvas by its top edge. The time is the median between frames, and the stall the longest. */
export async function timePan(window: NativeWindow): Promise<Timing> {
  const view = `document.querySelector(".react-flow__viewport").style.transform`;
  await window.hover(".react-flow__pane");
  await window.moveBy(
    0,
    await window.evaluate<number>(`4 - document.querySelector(".react-flow__pane").clientHeight / 2 | 0`),
  );
  const before = await window.evaluate<string>(view);
  await window.evaluate(`void ((starts) => requestAnimationFrame(function note() {
    starts.push(performance.now());
    if (starts === globalThis.frameStarts) requestAnimationFrame(note);
  }))(globalThis.frameStarts = [])`);
  await window.drag(() => window.moveBy(-6, 1, 50));
  const starts = await window.evaluate<number[]>("[frameStarts, globalThis.frameStarts = null][0]");
  if ((await window.evaluate<string>(view)) === before) throw new Error("The canvas did not move");
  const gaps = starts.slice(1).map((start, at) => Math.round(start - (starts[at] ?? 0)));
  return { ms: median(gaps), stallMs: Math.max(...gaps) };
}
