// The window's features, each at its usual size and at ten times that.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { choosing, flowFolder, node } from "../flows";
import type { Sandbox } from "../support/sandbox";
import { commands } from "../support/servers";
import { NativeWindow } from "../support/window";
import { atTwoSizes, choose, odd, runOdd, timeForm, timePan } from "./features-steps";
import { flow, hostConfig, recording, rows } from "./inputs";
import type { Scenario } from "./scenario";
import { timeClick, timeConnect, timeKey, treeItem } from "./steps";
import { shows } from "./stopwatch";

const calls = '[aria-label="Calls"] [data-call]';
const count = (size: number) => size.toLocaleString("en-US");

function write(sandbox: Sandbox, name: string, text: string) {
  writeFileSync(join(sandbox.dir, name), text);
  return JSON.stringify(join(sandbox.dir, name));
}

async function dismiss(window: NativeWindow) {
  await window.press("Escape");
  await window.program.until("the dialog to close", () => window.evaluate(`!${shows("[role=dialog]")}`));
}

async function timeDefinitions(window: NativeWindow, size: number) {
  await runOdd(window, "list", [size]);
  await window.waitFor('[aria-label="Changed definitions"]', " description");
  const pane = async (action: string, selector: string, text = "") => {
    await choose(window, action);
    const timing = await timeKey(window, "Return", shows(selector, text));
    await window.press("ctrl+w");
    return timing;
  };
  const timings = {
    Changes: await pane("Show changed definitions", '[aria-label="Changes"] li'),
    Problems: await pane("Show problems", '[aria-label="Problems"] h2', count(size)),
    "Token cost": await pane("Show token cost", '[aria-label="Token cost"] button'),
    "Generated types": await pane("Show TypeScript types", '[aria-label="Types"] [role=group]', "export"),
    "Opening the palette": await timeKey(window, "ctrl+k", shows("[role=option]")),
    "A palette keystroke": await timeKey(window, "1", shows("[role=option]:first-child", "listed_1")),
  };
  await dismiss(window);
  await window.click('[aria-label="Dismiss the changes"]');
  return timings;
}

async function timeImport(window: NativeWindow, sandbox: Sandbox, size: number) {
  const path = write(sandbox, "mcp.json", hostConfig(size));
  // A drop reaches the page as this event. The key only starts the clock.
  await window.evaluate(`addEventListener("keydown",
    () => runtime.EventsEmit("wails:file-drop", 0, 0, [${path}]), { once: true })`);
  const timing = await timeKey(window, "F9", shows("[role=dialog] button", `Import ${count(size)} servers`));
  await dismiss(window);
  return { "Import preview": timing };
}

async function timeDiff(window: NativeWindow, sandbox: Sandbox, size: number) {
  const path = write(
    sandbox,
    "pair.jsonl",
    recording(2, (edition) => rows(size, edition)),
  );
  const newest = () => window.evaluate<string>(`document.querySelector('${calls}')?.dataset.call`);
  const before = await newest();
  await window.evaluate(`go.bridge.API.OpenRecording(${path})`);
  await window.program.until("the two calls", async () => (await newest()) !== before);
  await window.evaluate(`[...document.querySelectorAll('${calls}')].slice(0, 2).reduce(
    (last, call) => last.then(() => call.dispatchEvent(new MouseEvent("click", { bubbles: true, ctrlKey: true }))),
    Promise.resolve())`);
  await window.evaluate(
    `document.querySelector('${calls}').dispatchEvent(new MouseEvent("contextmenu", { bubbles: true }))`,
  );
  const timing = await timeClick(window, "[role=menuitem]", "Compare", shows("[role=dialog] ins"));
  await dismiss(window);
  await window.click('[aria-label="Clear the selection"]');
  return { "Diff of two results": timing };
}

async function timeSearch(window: NativeWindow) {
  await window.click('[aria-label="Search the history"]');
  await window.type("customer");
  await window.waitFor(calls);
  const timing = await timeKey(window, "x", shows('[aria-label="History"] p', "No calls match"));
  await window.press("Escape");
  return { "History search": timing };
}

async function timeFlow(window: NativeWindow, sandbox: Sandbox, size: number) {
  const name = `chain-${size}-long`;
  await window.evaluate(choosing(flowFolder(sandbox, { [name]: flow(size) })));
  const timings = {
    "Opening the canvas": await timeClick(
      window,
      '[aria-label="Flows"] li button',
      name,
      shows(node("step1")),
    ),
    "A flow's run": await timeClick(
      window,
      "header button:enabled",
      "Run",
      shows("header [role=status]", "Passed"),
    ),
    "A frame of panning the canvas": await timePan(window),
  };
  await window.press("ctrl+w");
  return timings;
}

export const scenarios: Record<string, Scenario> = {
  async definitions(run) {
    await run.sandbox.addServer("odd", odd());
    const window = await NativeWindow.open(run.sandbox);
    await timeConnect(window, "odd", "list");
    await atTwoSizes(run, { usual: 30, of: "fields", exact: true }, (size) =>
      timeForm(window, `form_${size}`),
    );
    // A change needs something to be a change from.
    await runOdd(window, "list", [1]);
    await window.click('[aria-label="Dismiss the changes"]');
    const growing = ["Problems", "Token cost", "Generated types", "Changes"];
    await atTwoSizes(run, { usual: 100, of: "tools", growing }, (size) => timeDefinitions(window, size));
  },

  async records(run) {
    const { sandbox } = run;
    await sandbox.addServer("load", commands.load());
    const window = await NativeWindow.open(sandbox);
    await window.waitFor(treeItem("load"));
    await atTwoSizes(run, { usual: 20, of: "servers", growing: ["Import preview"] }, (size) =>
      timeImport(window, sandbox, size),
    );
    await atTwoSizes(run, { usual: 2000, of: "rows", growing: ["Diff of two results"] }, (size) =>
      timeDiff(window, sandbox, size),
    );
    let stored = 0;
    await atTwoSizes(run, { usual: 1000, of: "calls" }, async (size) => {
      await window.evaluate(
        `go.bridge.API.OpenRecording(${write(sandbox, "many.jsonl", recording(size - stored))})`,
      );
      stored = size;
      return timeSearch(window);
    });
    await timeConnect(window, "load", "echo");
    await atTwoSizes(run, { usual: 10, of: "steps", growing: ["A flow's run"] }, (size) =>
      timeFlow(window, sandbox, size),
    );
  },
};
