// The window on inputs that nothing was tuned to.
import { NativeWindow } from "../support/window";
import { odd, runOdd, timeForm } from "./features-steps";
import { repeat, type Scenario } from "./scenario";
import { around, field, figure, result, timeClick, timeConnect, timeKey, treeItem } from "./steps";
import { shows, type Timing, typical } from "./stopwatch";

/** Until the picture itself has been decoded, which is later than the text beside it. */
async function timeImages(window: NativeWindow, sizes: number[]) {
  await runOdd(window, "image", [100]);
  const timings: Timing[] = [];
  for (const size of sizes) {
    await window.click(field);
    await window.press("ctrl+a");
    await window.type(String(size));
    const done = `${shows(result, `IMAGE_${size}_OK`)} && ${shows(`${result} img[title]`)}`;
    timings.push(await timeClick(window, "header button", "Run", done));
  }
  return typical(timings);
}

export const scenarios: Record<string, Scenario> = {
  async odd({ sandbox, report, smoke }) {
    const sizes = (size: number, runs = 3) => (smoke ? [Math.min(size, 500)] : around(size, runs));
    const timed = (what: string, timing: Timing, limit: number) =>
      report({ what, ...figure(timing), goal: { limit } });
    await sandbox.addServer("odd", odd(...Array<number>(smoke ? 1 : 10).fill(smoke ? 1000 : 100_000)));
    const window = await NativeWindow.open(sandbox);

    timed("Connect, to ten tools with 100 KB schemas", await timeConnect(window, "odd", "schema_0"), 400);
    const forms = await repeat(smoke ? 1 : 3, (index) => timeForm(window, `schema_${index}`));
    timed("Opening the form of a 100 KB schema", typical(forms.map((form) => form["Opening a form"])), 100);
    timed("A keystroke in that form", typical(forms.map((form) => form["A keystroke in a form"])), 33);

    timed("One 10 MB line of plain text", await runOdd(window, "line", sizes(1e7)), 840);
    timed("JSON 1,000 levels deep", await runOdd(window, "nested", sizes(998)), 84);
    timed("A 20 MB image", await timeImages(window, sizes(2e7)), 1680);
    timed("2,000 content blocks", await runOdd(window, "blocks", sizes(2000)), 168);

    await runOdd(window, "stderr", sizes(1e7, 1));
    timed("`echo` beside 10 MB of stderr a second", await runOdd(window, "echo", sizes(1, 5)), 100);
    await window.press("ctrl+j");
    await window.waitFor('[aria-label="Frames"]', "noise line");
    timed("The same with the wire log open", await runOdd(window, "echo", sizes(11, 5)), 100);
  },

  async crowd({ sandbox, report, smoke }) {
    const names = Array.from(
      { length: smoke ? 2 : 50 },
      (_, index) => `server-${String(index).padStart(2, "0")}`,
    );
    for (const name of names) await sandbox.addServer(name, odd());
    const window = await NativeWindow.open(sandbox);
    await timeConnect(window, "server-00", "echo");
    const values = (from: number) => around(from, smoke ? 1 : 7);
    const alone = await runOdd(window, "echo", values(1));

    // The window has no action that connects them all, so a key is made to.
    await window.evaluate(`addEventListener("keydown", async () => {
      await Promise.all(${JSON.stringify(names.slice(1))}.map((name) => go.bridge.API.Connect(name)));
      globalThis.connected = true;
    }, { once: true })`);
    const connecting = await timeKey(window, "F9", "globalThis.connected");
    report({ what: "Connecting 50 servers at once", ...figure(connecting) });
    report({ what: "Their longest stall", ours: connecting.stallMs, unit: "ms", goal: { limit: 50 } });
    await window.waitFor(treeItem("echo"));
    report({
      what: "`echo` with 50 servers connected",
      ...figure(await runOdd(window, "echo", values(11))),
      against: { name: "one", value: alone.ms },
      goal: { ratio: 1.2 },
    });
  },
};
