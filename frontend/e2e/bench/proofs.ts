// The host check, the fuzzer, a project's tests and evals, through both faces.
import { mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { choosing, flowFolder, node } from "../flows";
import type { Sandbox } from "../support/sandbox";
import { type Command, measure } from "./commands-measure";
import { type Depot, depot, depots, freshHome, inWindow, saveDepot, saveModel } from "./depots";
import { choose } from "./features-steps";
import { median, type Run, repeat, type Scenario } from "./scenario";
import { figure, timeClick, timeConnect, timeKey } from "./steps";
import { shows } from "./stopwatch";

/** The median time of a whole command, as the fields of a row. */
async function timeCommand({ sandbox, smoke }: Run, command: Command) {
  const runs = await repeat(smoke ? 1 : 3, () => measure(sandbox, command));
  return { ours: median(runs.map(({ ms }) => ms)), unit: "ms" as const };
}

const flowOf = (steps: object[]) => JSON.stringify({ version: 1, steps }, null, 1);
const holdsAisle = (aisle: number) => `startswith("AISLE_${aisle} ")`;

/** A project in which each tool has a flow of three calls. */
function projectOf(sandbox: Sandbox, { tools, command: [command, ...args] }: Depot): string {
  const folder = mkdtempSync(join(sandbox.dir, "project-"));
  const servers = { depot: { command, args } };
  writeFileSync(join(folder, "patchbay.yaml"), JSON.stringify({ version: 1, servers }));
  mkdirSync(join(folder, "flows"));
  for (let aisle = 0; aisle < tools; aisle++) {
    const steps = [1, 12, 500].map((pallets) => ({
      server: "depot",
      tool: `stock_${aisle}`,
      args: { bay: `B-${aisle}`, pallets },
      expect: [`.text | ${holdsAisle(aisle)}`],
    }));
    writeFileSync(join(folder, `flows/aisle-${aisle}.flow.yaml`), flowOf(steps));
  }
  return folder;
}

/** An eval in each of whose cases the model makes one call. */
function evalOf(cases: number, { tools }: Depot): string {
  const rows = Array.from({ length: cases }, (_, index) => ({
    ask: `call stock_${index % tools} {"bay":"B-${index}"}`,
    expect: [`.calls[0].args.bay == "B-${index}"`, `.calls[0].text | ${holdsAisle(index % tools)}`],
  }));
  return flowOf([{ id: "weigh", server: "depot", cases: rows }]);
}

export const scenarios: Record<string, Scenario> = {
  async hosts(run) {
    const { sandbox, report } = run;
    const hosts = ["claude", "openai", "gemini", "vscode", "cursor"].flatMap((host) => ["--host", host]);
    for (const server of depots(run, 3000)) {
      await saveDepot(sandbox, server);
      const timing = await inWindow(sandbox, async (window) => {
        await timeConnect(window, "depot", "stock_0");
        await choose(window, "Show what hosts refuse");
        return timeKey(window, "Return", shows('[aria-label="Hosts"] [aria-label="Summary"]'));
      });
      report({ what: `Hosts, ${server.title}`, ...figure(timing) });
      const listing = await timeCommand(run, { args: ["tools", "depot", "--json"], prints: "stock_0" });
      // Some hosts refuse a long list.
      const exits = server.tools > 128 ? 1 : 0;
      report({
        what: `\`check\` for five hosts, ${server.title}`,
        ...(await timeCommand(run, { args: ["check", "depot", ...hosts], prints: "Host: openai", exits })),
        against: { name: "Listing them", value: listing.ours },
      });
    }
  },

  async fuzz(run) {
    const { sandbox, report } = run;
    for (const server of depots(run, 200)) {
      const isSmall = server.tools <= 30;
      const first = { unit: "ms" as const, goal: isSmall ? { limit: 2000 } : undefined };
      const whole = { unit: "ms" as const, goal: isSmall ? { limit: 10_000 } : undefined };
      const faulty = `stock_${server.tools >> 1}`;
      await saveDepot(sandbox, server);
      await inWindow(sandbox, async (window) => {
        await timeConnect(window, "depot", "stock_0");
        await choose(window, "Show bugs, and what finding them calls");
        await window.press("Return");
        await window.waitFor('[aria-label="Bugs"] [aria-label="Scope"]');
        const found = shows('[aria-label="Findings"] li', faulty);
        const ended = shows('[aria-label="Bugs"] [role=status]', "1 bug");
        // The stopwatch asks at each frame, so the first in which a finding shows is noted on the way.
        const done = `(${found} && (globalThis.foundMs ??= performance.now() - started), ${ended})`;
        const timing = await timeKey(window, "ctrl+Return", done);
        const ours = await window.evaluate<number>("foundMs");
        report({ what: `Find bugs, ${server.title}: the first finding`, ours, ...first });
        report({ what: `Find bugs, ${server.title}: the whole run`, ...figure(timing), ...whole });
      });
      const { ms, printedMs } = await measure(sandbox, { args: ["fuzz", "depot"], prints: faulty, exits: 1 });
      report({ what: `\`fuzz\`, ${server.title}: the first finding`, ours: printedMs, ...first });
      report({ what: `\`fuzz\`, ${server.title}: the whole run`, ours: ms, ...whole });
    }
  },

  async project(run) {
    const { sandbox, report } = run;
    for (const server of depots(run, 300)) {
      freshHome(sandbox);
      const cwd = projectOf(sandbox, server);
      const what = `a flow for each of ${server.title}`;
      const prints = `Tools covered: ${server.tools} of ${server.tools}`;
      await measure(sandbox, { args: ["test", "--update"], cwd, prints });
      report({ what: `\`test\`, ${what}`, ...(await timeCommand(run, { args: ["test"], cwd, prints })) });
      const timing = await inWindow(sandbox, async (window) => {
        await window.evaluate(`go.bridge.API.OpenProject(${JSON.stringify(cwd)})
          .then(go.bridge.API.Unapproved)
          .then((consents) => go.bridge.API.ApproveProject(consents.map(({ key }) => key)))`);
        await window.waitFor("[role=treeitem]", "depot");
        await window.press("ctrl+shift+t");
        await window.waitFor('[aria-label="Tests"] [role=status]', "Not run yet");
        // The check and the snapshot are tests too.
        const passed = shows('[aria-label="Tests"] [role=status]', `${server.tools + 2} passed`);
        return timeKey(window, "ctrl+Return", passed);
      });
      report({ what: `Run all tests, ${what}`, ...figure(timing) });
    }
  },

  async evals(run) {
    const { sandbox, report, smoke } = run;
    const suites: [number, Depot][] = smoke
      ? [[2, depot("Node", 2)]]
      : [
          [100, depot("Node", 30)],
          [300, depot("Node", 30)],
          [100, depot("Python", 30)],
        ];
    for (const [cases, server] of suites) {
      await saveDepot(sandbox, server);
      await saveModel(sandbox);
      const name = `${server.language}-${cases}-cases`;
      const folder = flowFolder(sandbox, { [name]: evalOf(cases, server) });
      const args = ["run", join(folder, `${name}.flow.yaml`)];
      const what = `${cases.toLocaleString("en")} recorded cases, ${server.title}`;
      const goal = cases === 100 ? { limit: 2000 } : undefined;
      await measure(sandbox, { args: [...args, "--model", "scripted", "--record"], prints: "1 passed" });
      report({ what: `\`run\`, ${what}`, ...(await timeCommand(run, { args, prints: "1 passed" })), goal });
      const timing = await inWindow(sandbox, async (window) => {
        await window.evaluate(choosing(folder));
        await window.click('[aria-label="Flows"] li button', name);
        await window.waitFor(node("weigh"));
        return timeClick(window, "header button:enabled", "Run", shows("header [role=status]", "Passed"));
      });
      report({ what: `An eval's run, ${what}`, ...figure(timing), goal });
    }
  },
};
