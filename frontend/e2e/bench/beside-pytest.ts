// Flows as a test suite, with history on: what a small step costs, and a table of cases beside the same tests in pytest.
import { spawnSync } from "node:child_process";
import { closeSync, copyFileSync, existsSync, openSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { paths } from "../support/paths";
import { commands } from "../support/servers";
import { python } from "./depots";
import { peerHome } from "./peers";
import { median, type Run, repeat, type Scenario } from "./scenario";

const test = (index: number) =>
  `args: { message: hello ${index} }, expect: ['.text == "ECHO:hello ${index}"']`;
const lines = (count: number, line: (index: number) => string) =>
  Array.from({ length: count }, (_, index) => `${line(index)}\n`).join("");
const asSteps = (count: number) =>
  lines(count, (index) => `  - { server: load, tool: echo, ${test(index)} }`);
const asCases = (count: number) =>
  `  - server: load\n    tool: echo\n    cases:\n${lines(count, (index) => `      - { ${test(index)} }`)}`;

/** Gives both runners the same server, folder and environment. Each returns the time of a whole command. */
function prepare({ sandbox }: Run) {
  const server = commands.load();
  const { env } = peerHome(sandbox, server);
  const report = join(env.HOME, "report.xml");
  const printed = join(env.HOME, "output");

  /** Output goes to a file, so that no reader competes for the processor. The JUnit file shows that every test has run. */
  function timed([command = "", ...args]: string[], tests: number): number {
    const output = openSync(printed, "w");
    const started = performance.now();
    const { status } = spawnSync(command, args, {
      env: { ...env, PATCHBAY_HOME: sandbox.home, SERVER: JSON.stringify(server), CASES: String(tests) },
      cwd: env.HOME,
      stdio: ["ignore", output, output],
      timeout: 60_000,
    });
    const ms = performance.now() - started;
    closeSync(output);
    if (status !== 0)
      throw new Error(`${command} exited with ${status}:\n${readFileSync(printed, "utf8").slice(-1000)}`);
    const junit = readFileSync(report, "utf8");
    if (junit.split("<testcase ").length - 1 !== tests || junit.includes("<skipped"))
      throw new Error(`${command} did not run ${tests} tests`);
    return ms;
  }

  return {
    patchbay(steps: (count: number) => string, tests: number) {
      const servers = JSON.stringify({ load: { command: server[0], args: server.slice(1) } });
      writeFileSync(
        join(env.HOME, "echo.flow.yaml"),
        `version: 1\nservers: ${servers}\nsteps:\n${steps(tests)}`,
      );
      return timed([paths.cli, "run", "echo.flow.yaml", "--junit", report], tests);
    },
    pytest(tests: number) {
      const file = join(env.HOME, "test_echo.py");
      if (!existsSync(file)) copyFileSync(join(paths.root, "interop/python/bench_cases.py"), file);
      return timed([python(), "-m", "pytest", "--quiet", "--junit-xml", report], tests);
    },
  };
}

/** The first round makes the data folder and Python's bytecode, and is left out. */
const rounds = async <T>({ smoke }: Run, round: () => T) =>
  smoke ? [round()] : (await repeat(8, async () => round())).slice(1);

export const scenarios: Record<string, Scenario> = {
  async step(run) {
    const { patchbay } = prepare(run);
    const more = run.smoke ? 2 : 5000;
    const costs = await rounds(run, () => (patchbay(asSteps, 1 + more) - patchbay(asSteps, 1)) / more);
    run.report({ what: "One small step of a flow", ours: median(costs), unit: "ms", goal: { limit: 0.3 } });
  },

  async cases(run) {
    const { patchbay, pytest } = prepare(run);
    const tests = run.smoke ? 3 : 1000;
    const times = await rounds(run, () => ({
      ours: patchbay(asCases, tests),
      theirs: run.smoke ? Number.NaN : pytest(tests),
    }));
    run.report({
      what: "1,000 cases",
      ours: median(times.map(({ ours }) => ours)),
      unit: "ms",
      against: run.smoke ? undefined : { name: "pytest", value: median(times.map(({ theirs }) => theirs)) },
      goal: { ratio: 0.333 },
    });
  },
};
