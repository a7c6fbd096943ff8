// Times the production window, from input event to painted frame, against the load server.
//   npx tsx e2e/bench/window.ts [launch] [calls] [tools]
import { loadavg } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import build from "../support/build";
import { Sandbox, startDisplay } from "../support/sandbox";
import { commands } from "../support/servers";
import { NativeWindow } from "../support/window";
import { memoryOf } from "./memory";
import { shows, type Timing, time, typical } from "./stopwatch";

const treeItem = (name: string) => `[role=treeitem][aria-label="${name}"]`;
const field = '[aria-label="Request"] :is(input, textarea)';
const result = '[aria-label="Response"] [aria-busy="false"]';

/** Lets the last step's work finish, as a person's pause would. */
const settle = () => sleep(400);

function report(name: string, figure: Timing | string) {
  const text = typeof figure === "string" ? figure : `${figure.ms} ms, longest stall ${figure.stallMs} ms`;
  console.log(`${name.padEnd(42)}${text.padEnd(36)}load ${loadavg()[0]?.toFixed(2)}`);
}

async function timeClick(window: NativeWindow, selector: string, text: string, done: string) {
  await window.hover(selector, text);
  await settle();
  return time(window, "pointerdown", done, () => window.clickHere());
}

/** Runs a tool of one field, once for each value, and waits each time for that value's marker. */
async function timeRuns(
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

const around = (value: number, runs: number) => Array.from({ length: runs }, (_, i) => value + i);
const timeEcho = (window: NativeWindow) => timeRuns(window, "echo", around(1, 9), (value) => `ECHO:${value}`);

const scenarios: Record<string, (sandbox: Sandbox) => Promise<void>> = {
  async launch(sandbox) {
    await sandbox.addServer("load", commands.load());
    const launches: Timing[] = [];
    let megabytes = 0;
    for (let i = 0; i < 5; i++) {
      const started = Date.now();
      const window = await NativeWindow.open(sandbox);
      const painted = await window.program.until("the first paint", () =>
        window.evaluate<number>(
          'performance.timeOrigin + performance.getEntriesByType("paint")[0]?.startTime || 0',
        ),
      );
      launches.push({ ms: Math.round(Math.max(painted, window.shownAt) - started), stallMs: 0 });
      await sleep(1500);
      megabytes = memoryOf(window.program.child.pid ?? 0);
      await window.close();
    }
    report("Launch to usable", `${typical(launches).ms} ms`);
    report("Idle memory (PSS, all processes)", `${Math.round(megabytes)} MB`);
  },

  async calls(sandbox) {
    await sandbox.addServer("load", commands.load());
    const window = await NativeWindow.open(sandbox);
    await window.click(treeItem("load"));
    await window.click("header button", "Connect");
    report("Run to result painted, echo", await timeEcho(window));
    const sizes = { "100 KB": [1e5, 5], "1 MB": [1e6, 5], "10 MB": [1e7, 3], "100 MB": [1e8, 1] } as const;
    for (const [name, [bytes, runs]] of Object.entries(sizes)) {
      report(
        `${name} of JSON`,
        await timeRuns(window, "blob", around(bytes, runs), (size) => `BLOB_${size}_OK`),
      );
    }
    const flood = await timeRuns(window, "flood", around(10_000, 3), (count) => `FLOOD_${count}_DONE`);
    report("10,000 notifications in one call", flood);
    // The last run's 10,002, with its request and its result.
    await window.waitFor("[role=tab]", "10,004");
  },

  async tools(sandbox) {
    await sandbox.addServer("load", commands.load(5000));
    const window = await NativeWindow.open(sandbox);
    const first = shows(treeItem("tool_00000"));
    const fifth = shows(treeItem("tool_00004"));
    await window.click(treeItem("load"));
    report("Connect to 5,000 tools on screen", await timeClick(window, "header button", "Connect", first));

    await window.click('[aria-label="Filter tools"]');
    const keystrokes: Timing[] = [];
    for (const [key, done] of [
      ["4", `!${first}`],
      ["9", `!${fifth}`],
      ["BackSpace", fifth],
      ["BackSpace", first],
    ] as const) {
      await settle();
      keystrokes.push(await time(window, "keydown", done, () => window.press(key)));
    }
    report(
      "Slowest filter keystroke at 5,000 tools",
      keystrokes.reduce((a, b) => (a.ms > b.ms ? a : b)),
    );
    report("Run echo with 5,000 tools listed", await timeEcho(window));
  },
};

// The children are in process groups of their own, which Ctrl+C does not reach; exiting ends them.
process.once("SIGINT", () => process.exit(130));
process.env.E2E_BUILD ??= "dist,cli,window";
build();
const chosen = process.argv.slice(2);
const display = await startDisplay();
try {
  for (const [name, scenario] of Object.entries(scenarios)) {
    if (chosen.length > 0 && !chosen.includes(name)) continue;
    const sandbox = new Sandbox(display);
    await scenario(sandbox).finally(() => sandbox.dispose());
  }
} finally {
  await display.stop();
}
