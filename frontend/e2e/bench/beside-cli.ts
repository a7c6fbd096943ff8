// Whole commands beside their floor and the peers' command lines, in turns, with history on.
import { spawnSync } from "node:child_process";
import { closeSync, openSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { paths } from "../support/paths";
import { commands } from "../support/servers";
import { peer, peerHome } from "./peers";
import { median, type Run, repeat, type Scenario } from "./scenario";

interface Job {
  what: string;
  ratio: number;
  tools: number;
  /** Without one, the job is to list the tools. */
  call?: { name: string; arguments: Record<string, string | number> };
  /** Only a whole answer holds this, near its end. */
  ending: string;
}

const jobs = (tools: number, bytes: number): Job[] => [
  {
    what: "Command: `echo`",
    ratio: 1.12,
    tools: 0,
    call: { name: "echo", arguments: { message: "hi" } },
    ending: "ECHO:hi",
  },
  { what: "Command: list 5,000 tools", ratio: 1.25, tools, ending: `tool number ${tools - 1}.` },
  {
    what: "Command: 10 MB result",
    ratio: 1.3,
    tools: 0,
    call: { name: "blob", arguments: { bytes } },
    ending: "pad",
  },
];

/** Gives each client the same server and the same environment. */
async function prepare(
  { sandbox }: Run,
  { tools, call }: Pick<Job, "tools" | "call">,
  nodeFlags: string[] = [],
) {
  const server = commands.load(tools).toSpliced(1, 0, ...nodeFlags);
  const { config, env } = peerHome(sandbox, server);
  const saved = `load-${call?.name ?? "list"}`;
  await sandbox.addServer(saved, server);
  const pairs = Object.entries(call?.arguments ?? {}).map(([name, value]) => `${name}=${value}`);
  const method = call ? "tools/call" : "tools/list";
  const file = join(sandbox.dir, "output");

  /** Output goes to a file, so that no reader competes for the processor. */
  function execute([command = "", ...args]: string[], input = "") {
    const output = openSync(file, "w");
    const started = performance.now();
    const { status, stderr } = spawnSync(command, args, {
      env: { ...env, PATCHBAY_HOME: sandbox.home },
      cwd: env.HOME,
      input,
      stdio: ["pipe", output, "pipe"],
      timeout: 60_000,
    });
    const ms = performance.now() - started;
    closeSync(output);
    return { ms, ok: status === 0, stdout: readFileSync(file, "utf8"), stderr: String(stderr) };
  }

  const requests = [
    { id: 1, method: "initialize", params: {} },
    { method: "notifications/initialized" },
    { id: 2, method, params: call },
  ].map((message) => `${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  const target = call ? [saved, call.name, ...pairs] : [saved];
  const tool = call ? ["--tool-name", call.name, "--tool-arg", ...pairs] : [];
  const inspect = ["--cli", "--config", config, "--format", "json", "--server", "load", "--method", method];
  const port = call ? ["call", `load.${call.name}`, ...pairs] : ["list", "load", "--json"];
  return {
    /** What busy.mjs has found of the last server. */
    busy: () => Number(readFileSync(join(env.HOME, "busy"), "utf8")),
    nothing: () => execute(["true"]),
    /** The server alone, with the job's requests waiting on its input. */
    floor: () => execute(server, requests.join("")),
    patchbay: (verb: string, ...flags: string[]) => execute([paths.cli, verb, ...target, ...flags]),
    mcporter: () => execute([process.execPath, peer("mcporter"), "--config", config, ...port]),
    inspector: (...flags: string[]) =>
      execute([process.execPath, peer("mcp-inspector"), ...inspect, ...tool, ...flags]),
  };
}

type Outcome = ReturnType<Awaited<ReturnType<typeof prepare>>["floor"]>;
const holds = ({ ok, stdout }: Outcome, ending: string) => ok && stdout.includes(ending);

function checked(outcome: Outcome, ending: string): Outcome {
  if (holds(outcome, ending)) return outcome;
  throw new Error(`No "${ending}" in the output: ${outcome.stdout.slice(0, 200)}\n${outcome.stderr}`);
}

const throughput = (outcome: Outcome) =>
  Number(/"throughput":\s*([\d.]+)/.exec(checked(outcome, "throughput").stdout)?.[1]);

export const scenarios: Record<string, Scenario> = {
  async oneshot(run) {
    for (const job of run.smoke ? jobs(5, 1000) : jobs(5000, 1e7)) {
      const { what, ratio, ending } = job;
      const clients = await prepare(run, job);
      const rounds = await repeat(run.smoke ? 1 : 15, async () => ({
        nothing: clients.nothing().ms,
        floor: checked(clients.floor(), ending).ms,
        ours: checked(job.call ? clients.patchbay("call") : clients.patchbay("tools", "--json"), ending).ms,
      }));
      // What it takes this process to start any other would flatter the ratio.
      const net = (times: number[]) => median(times) - median(rounds.map(({ nothing }) => nothing));
      const row = { what, ours: net(rounds.map(({ ours }) => ours)), unit: "ms" as const };
      const floor = { name: "The server alone", value: net(rounds.map(({ floor }) => floor)) };
      run.report({ ...row, against: floor, goal: { ratio } });
      if (run.smoke) continue;
      for (const [name, client] of Object.entries({
        mcporter: clients.mcporter,
        Inspector: clients.inspector,
      })) {
        const value = holds(client(), ending)
          ? net(await repeat(5, async () => checked(client(), ending).ms))
          : "fails";
        run.report({ ...row, against: { name, value } });
      }
    }
  },

  async throughput(run) {
    const clients = await prepare(run, { tools: 0, call: { name: "echo", arguments: { message: "hi" } } }, [
      "--import",
      join(import.meta.dirname, "busy.mjs"),
    ]);
    const calls = run.smoke ? "20" : "50000";
    const rounds = await repeat(run.smoke ? 1 : 3, async () => ({
      ours: throughput(clients.patchbay("load", "--json", "--calls", calls, "--concurrency", "10")),
      busy: clients.busy(),
      theirs: run.smoke
        ? undefined
        : throughput(clients.inspector("--load", "--load-requests", calls, "--load-concurrency", "10")),
    }));
    const theirs = rounds.flatMap(({ theirs }) => theirs ?? []);
    run.report({
      what: "Load test of `echo`, 10 at a time",
      ours: median(rounds.map(({ ours }) => ours)),
      unit: "calls/s",
      against: theirs.length > 0 ? { name: "Inspector", value: median(theirs) } : undefined,
      goal: { ratio: 3, atLeast: true },
      floor: {
        name: "The server's share of a core",
        value: `${Math.round(median(rounds.map(({ busy }) => busy)))}%`,
      },
    });
  },
};
