// Prints the benchmark as a Markdown table. A missed goal is a figure; only a scenario that breaks is a failure.
//   npx tsx e2e/bench/main.ts [--smoke] [SCENARIO...]
import { readdirSync } from "node:fs";
import { availableParallelism, cpus, loadavg } from "node:os";
import { parseArgs } from "node:util";
import build from "../support/build";
import { Sandbox, startDisplay } from "../support/sandbox";
import type { Row, Scenario } from "./scenario";
import { format, heading, verdict } from "./table";

const { values, positionals } = parseArgs({
  options: { smoke: { type: "boolean" } },
  allowPositionals: true,
});
const smoke = values.smoke ?? false;

const scenarios = new Map<string, Scenario>();
for (const file of readdirSync(import.meta.dirname).sort()) {
  if (!/^[\w-]+\.ts$/.test(file) || file === "main.ts") continue;
  const exported: { scenarios?: Record<string, Scenario> } = await import(`./${file}`);
  for (const [name, scenario] of Object.entries(exported.scenarios ?? {})) {
    if (scenarios.has(name)) throw new Error(`${file} has a second scenario named ${name}`);
    scenarios.set(name, scenario);
  }
}
const unknown = positionals.filter((name) => !scenarios.has(name));
if (unknown.length > 0) {
  console.error(`No such scenario: ${unknown.join(", ")}. There are: ${[...scenarios.keys()].join(", ")}.`);
  process.exit(2);
}

// The children are in process groups of their own, which Ctrl+C does not reach; exiting ends them.
process.once("SIGINT", () => process.exit(130));
process.env.E2E_BUILD ??= "dist,cli,window";
build();

const machine = `${availableParallelism()} cores of ${cpus()[0]?.model}, Node ${process.versions.node}`;
if (!smoke) console.log(`${machine}, load average ${loadavg()[0]?.toFixed(1)}\n\n${heading}`);
const rows: Row[] = [];
function report(row: Row) {
  if (!Number.isFinite(row.ours)) throw new Error(`"${row.what}" has no figure`);
  rows.push(row);
  if (!smoke) console.log(format(row));
}

const broken = new Map<string, unknown>();
const display = await startDisplay();
for (const [name, scenario] of scenarios) {
  if (positionals.length > 0 && !positionals.includes(name)) continue;
  const [sandbox, started] = [new Sandbox(display), performance.now()];
  await scenario({ sandbox, report, smoke }).catch((error) => broken.set(name, error));
  await sandbox.dispose();
  if (smoke)
    console.log(
      `${broken.has(name) ? "broken" : "ok"} ${name} (${Math.round(performance.now() - started)} ms)`,
    );
}
await display.stop();

const [longest] = rows.filter(({ stallMs }) => stallMs).sort((a, b) => (b.stallMs ?? 0) - (a.stallMs ?? 0));
if (longest?.stallMs) {
  const against = { name: "During", value: longest.what };
  report({
    what: "The longest stall of all",
    ours: longest.stallMs,
    unit: "ms",
    against,
    goal: { limit: 50 },
  });
}

const count = (result: string) => rows.filter((row) => verdict(row) === result).length;
if (!smoke) console.log(`\nGoals: ${count("met")} met, ${count("MISSED")} missed.`);
for (const [name, error] of broken) console.error(`\nThe scenario ${name} broke:`, error);
process.exit(broken.size > 0 ? 1 : 0);
