// What the window costs while it does nothing, and what it gives back.
import { setTimeout as sleep } from "node:timers/promises";
import type { Sandbox } from "../support/sandbox";
import { commands } from "../support/servers";
import { NativeWindow, query } from "../support/window";
import { cpuSecondsOf, memoryOf } from "./memory";
import type { Scenario } from "./scenario";
import { timeConnect, timeRuns } from "./steps";

/** A window that has made one call. */
async function warmWindow(sandbox: Sandbox) {
  await sandbox.addServer("load", commands.load());
  const window = await NativeWindow.open(sandbox);
  await timeConnect(window, "load", "echo");
  await timeRuns(window, "echo", [1], (value) => `ECHO:${value}`);
  return window;
}

const pidOf = (window: NativeWindow) => window.program.child.pid ?? 0;

/** Long enough for the window to notice that it is idle. */
const resting = 30_000;

/** The window's own memory, without its servers, after a rest. */
async function restedMemory(window: NativeWindow, smoke: boolean) {
  await sleep(smoke ? 0 : resting);
  return memoryOf(pidOf(window), isServer);
}

const isServer = (command: string) => command.includes("load.mjs");

/** Every tenth goes through the Run button; all of them pass through the history on screen. */
async function makeCalls(window: NativeWindow, count: number) {
  const request = { server: "load", method: "tools/call", name: "echo", arguments: '{"message":"hi"}' };
  for (let made = 0; made < count; made += 10) {
    await window.evaluate(`(async () => {
      for (let i = 0; i < 9; i++) await go.bridge.API.StartCall(${JSON.stringify(request)});
      while (!${query("header button", "Run")}) await new Promise(requestAnimationFrame);
      ${query("header button", "Run")}.click();
      await new Promise(requestAnimationFrame);
    })()`);
  }
}

export const scenarios: Record<string, Scenario> = {
  async footprint({ sandbox, report, smoke }) {
    const window = await warmWindow(sandbox);
    await makeCalls(window, smoke ? 10 : 1000);
    const before = await restedMemory(window, smoke);

    const [seconds, cpu] = [smoke ? 0.1 : 10, cpuSecondsOf(pidOf(window))];
    await sleep(seconds * 1000);
    const busy = (100 * (cpuSecondsOf(pidOf(window)) - cpu)) / seconds;
    report({ what: "Idle CPU, with a server connected", ours: busy, unit: "%", goal: { limit: 1 } });

    await makeCalls(window, smoke ? 10 : 10_000);
    const after = await restedMemory(window, smoke);
    const against = (value: number) => ({ unit: "MB" as const, against: { name: "before", value } });
    report({ what: "Memory after 10,000 calls", ours: after, ...against(before), goal: { ratio: 1.05 } });

    await timeRuns(window, "blob", [smoke ? 1000 : 1e8], (size) => `BLOB_${size}_OK`);
    await window.press("ctrl+w");
    const closed = await restedMemory(window, smoke);
    report({
      what: "Memory after a 100 MB result is closed",
      ours: closed,
      ...against(after),
      goal: { ratio: 1.05 },
    });
  },
};
