// The command line's features at their usual size and at ten times that, its odd inputs, and its peak memory.
import { mkdtempSync, readdirSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { paths } from "../support/paths";
import type { Sandbox } from "../support/sandbox";
import { type Command, measure } from "./commands-measure";
import { freshHome } from "./depots";
import { echoCall, flow, hostConfig, recording, rows } from "./inputs";
import { median, type Run, repeat, type Scenario } from "./scenario";

const server = (name: string, ...args: number[]) => [
  process.execPath,
  join(paths.frontend, "e2e/servers", `${name}.mjs`),
  ...args.map(String),
];
const count = (value: number) => value.toLocaleString("en");

function file(sandbox: Sandbox, name: string, text: string): string {
  writeFileSync(join(sandbox.dir, name), text);
  return join(sandbox.dir, name);
}

const echo = (index: number) => ({
  method: "tools/call",
  params: { name: "echo", arguments: echoCall(index).arguments },
});
const echoes = (size: number) => Array.from({ length: size }, (_, index) => echo(index));

/** Commands that share an input. `make` gives them in the order in which they run. */
interface Family {
  of: string;
  usual: number;
  make(sandbox: Sandbox, size: number): Promise<Record<string, Command>>;
}

const families: Family[] = [
  {
    of: "servers",
    usual: 50,
    make: async (sandbox, size) => ({
      import: { args: ["import", file(sandbox, "mcp.json", hostConfig(size))], prints: `server-${size - 1}` },
      export: { args: ["export", "--host", "cursor"], prints: `server-${size - 1}` },
    }),
  },
  {
    of: "tools",
    usual: 500,
    async make(sandbox, size) {
      await sandbox.addServer("load", server("load", size));
      const { stdout } = await sandbox.cli("snapshot", "load");
      const before = file(sandbox, "before.json", stdout.replaceAll('"asc"', '"ascending"'));
      return {
        generate: {
          args: ["generate", "load", "--out", join(freshFolder(sandbox), "types")],
          prints: "tools.d.ts",
        },
        check: { args: ["check", "load", "--json"], prints: "[" },
        "check --against": { args: ["check", "load", "--against", before], prints: "ascending", exits: 1 },
        "tools --tokens": { args: ["tools", "load", "--tokens"], prints: "tool_00001" },
      };
    },
  },
  {
    of: "steps",
    usual: 50,
    async make(sandbox, size) {
      await sandbox.addServer("load", server("load"));
      return { run: { args: ["run", file(sandbox, "a.flow.yaml", flow(size))], prints: `step${size - 1}` } };
    },
  },
  {
    of: "calls",
    usual: 1000,
    async make(sandbox, size) {
      const recorded = file(sandbox, "calls.jsonl", recording(size));
      const last = echoCall(size - 1).text;
      return {
        "history open": { args: ["history", "open", recorded], prints: "echo" },
        "history --search, the first": { args: ["history", "--search", '"order 1 for"'], prints: "echo" },
        "history --search, the next": { args: ["history", "--search", '"order 2 for"'], prints: "echo" },
        "history export": { args: ["history", "export"], prints: last },
        "history prune": { args: ["history", "prune", "--older-than", "0s"], prints: "deleted" },
        mock: { args: ["mock", recorded], requests: echoes(size), prints: last },
        tap: { args: ["tap", "load", "--", ...server("load")], requests: echoes(size), prints: last },
      };
    },
  },
  {
    of: "rows",
    usual: 10_000,
    async make(sandbox, size) {
      const two = recording(2, (edition) => rows(size, edition));
      await sandbox.cli("history", "open", file(sandbox, "two.jsonl", two));
      return { "history diff": { args: ["history", "diff", "1", "2"], prints: "score" } };
    },
  },
];

const freshFolder = (sandbox: Sandbox) => mkdtempSync(join(sandbox.dir, "out-"));

/** The median figures of each command of a family, each round on a new data folder. */
async function measureFamily({ sandbox, smoke }: Run, family: Family, size: number) {
  const rounds = await repeat(smoke ? 1 : 3, async () => {
    freshHome(sandbox);
    const figures = [];
    for (const [name, command] of Object.entries(await family.make(sandbox, size)))
      figures.push({ name, ...(await measure(sandbox, command)) });
    return figures;
  });
  return (rounds[0] ?? []).map(({ name }) => {
    const own = rounds.flat().filter((figure) => figure.name === name);
    return { name, ms: median(own.map(({ ms }) => ms)), MB: median(own.map(({ megabytes }) => megabytes)) };
  });
}

async function commands(run: Run) {
  for (const family of families) {
    const size = run.smoke ? 3 : family.usual;
    const usual = await measureFamily(run, family, size);
    const tenfold = run.smoke ? usual : await measureFamily(run, family, size * 10);
    for (const [index, figure] of tenfold.entries()) {
      for (const unit of ["ms", "MB"] as const) {
        run.report({
          what: `\`${figure.name}\`, ${count(size * 10)} ${family.of}${unit === "MB" ? ": peak memory" : ""}`,
          ours: figure[unit],
          unit,
          against: { name: `${count(size)} ${family.of}`, value: usual[index]?.[unit] ?? Number.NaN },
          goal: { ratio: 12 },
        });
      }
    }
  }
}

async function commandMemory({ sandbox, report, smoke }: Run) {
  const bytes = smoke ? 1000 : 100e6;
  await sandbox.addServer("load", server("load"));
  for (const flags of [[], ["--json"], ["--jq", ".content[0].text"]]) {
    const args = ["call", "load", "blob", `bytes=${bytes}`, ...flags];
    const { megabytes } = await measure(sandbox, { args, prints: `BLOB_${bytes}_OK` });
    report({
      what: `Peak memory of \`${["call", ...flags].join(" ")}\``,
      ours: megabytes,
      unit: "MB",
      against: { name: "The result", value: bytes / 1e6 },
      goal: { ratio: 3 },
    });
  }
}

const oddResults = [
  { tool: "line", size: 10e6, what: "one 10 MB line of text" },
  { tool: "nested", size: 100_000, what: "JSON 100,000 levels deep" },
  { tool: "image", size: 20e6, what: "a 20 MB image" },
  { tool: "blocks", size: 2000, what: "2,000 content blocks" },
];

async function oddCommands({ sandbox, report, smoke }: Run) {
  const timed = async (what: string, command: Command) => {
    const figures = await repeat(smoke ? 1 : 3, () => measure(sandbox, command));
    report({ what, ours: median(figures.map(({ ms }) => ms)), unit: "ms" });
    report({
      what: `${what}: peak memory`,
      ours: median(figures.map(({ megabytes }) => megabytes)),
      unit: "MB",
    });
  };
  await sandbox.addServer("odd", server("odd"));
  for (const { tool, size, what } of oddResults)
    await timed(`\`call\`, ${what}`, {
      args: ["call", "odd", tool, `size=${smoke ? 10 : size}`],
      prints: "_OK",
    });

  await sandbox.addServer("wide", server("odd", ...Array(smoke ? 1 : 20).fill(100_000)));
  const amongWide = "20 tools with 100 KB schemas";
  await timed(`\`call\`, ${amongWide}`, {
    args: ["call", "wide", "schema_0", "field_0=a"],
    prints: "field_0",
  });
  await timed(`\`check\`, ${amongWide}`, { args: ["check", "wide", "--json"], prints: "[" });

  const home = freshHome(sandbox);
  await sandbox.addServer("odd", server("odd"));
  const shout = { server: "odd", tool: "stderr", args: { size: 10e6 } };
  const pause = { server: "patchbay", tool: "wait", args: { ms: 100 } };
  const call = { server: "odd", tool: "echo", args: { size: 1 } };
  const steps = [shout, ...Array.from({ length: smoke ? 1 : 50 }, () => [pause, call]).flat()];
  const noisy = file(sandbox, "noisy.flow.yaml", JSON.stringify({ version: 1, steps }));
  const { megabytes } = await measure(sandbox, { args: ["run", noisy], prints: "1 passed" });
  const { stdout } = await sandbox.cli("history", "odd", "--tool", "echo", "--jq", "map(.durationMs)");
  const stored = readdirSync(home, { recursive: true, encoding: "utf8" }).map((name) => join(home, name));
  const what = "A server writing 10 MB of stderr a second, for 5 s";
  report({ what: `${what}: a call`, ours: median(JSON.parse(stdout)), unit: "ms" });
  report({ what: `${what}: peak memory`, ours: megabytes, unit: "MB" });
  report({
    what: `${what}: on disk`,
    ours: stored.reduce((sum, path) => sum + statSync(path).size, 0) / 1e6,
    unit: "MB",
  });
}

export const scenarios: Record<string, Scenario> = {
  commands,
  "command-memory": commandMemory,
  "odd-commands": oddCommands,
};
