import { rmSync } from "node:fs";
import { commands } from "../support/servers";
import { NativeWindow } from "../support/window";
import type { Open } from "./contender";
import { memoryOf } from "./memory";
import { timeConnect, timeKey, timeRuns, treeItem } from "./steps";
import { shows } from "./stopwatch";

/** Until a window's first paint, which has the saved servers. Later times would count placing and focusing it. */
export async function launchMs(window: NativeWindow, started: number) {
  const painted = await window.program.until("the first paint", () =>
    window.evaluate<number>(
      'performance.timeOrigin + performance.getEntriesByType("paint")[0]?.startTime || 0',
    ),
  );
  return Math.max(painted, window.shownAt) - started;
}

export const openPatchbay: Open = async (sandbox, tools) => {
  // An earlier window's list of tools would be on screen before the connection.
  rmSync(sandbox.home, { recursive: true, force: true });
  await sandbox.addServer("load", commands.load(tools));
  const started = Date.now();
  const window = await NativeWindow.open(sandbox);
  await window.waitFor(treeItem("load"));
  return {
    launchMs: await launchMs(window, started),
    megabytes: () => memoryOf(window.program.child.pid ?? 0),
    connect: () => timeConnect(window, "load", "flood"),
    run: (tool, values, marker) => timeRuns(window, tool, values, marker),
    async filter(key, tool, listed) {
      await window.click('[aria-label="Filter tools"]');
      const done = `${shows(treeItem(tool))} === ${listed}`;
      return timeKey(window, key === "Backspace" ? "BackSpace" : key, done);
    },
    async notificationsKept() {
      const events = Number((await window.waitFor("[role=tab]", "Events")).replace(/\D/g, ""));
      // The request and the result are events too.
      return events - 2;
    },
    close: () => window.close(),
  };
};
