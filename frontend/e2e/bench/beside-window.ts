// The production window beside the MCP Inspector's page: one script and one stopwatch for both, in turns.
import { afresh, type Contender } from "./contender";
import { NoResult, openInspector } from "./contender-inspector";
import { openPatchbay } from "./contender-patchbay";
import { measureEmptyWindow } from "./empty-window";
import { median, type Row, type Run, repeat, type Scenario } from "./scenario";
import { around, figure, settle } from "./steps";
import { type Timing, typical } from "./stopwatch";

const rounds = ({ smoke }: Run) => (smoke ? 1 : Number(process.env.BENCH_ROUNDS ?? 3));
const echo = (window: Contender, runs: number) => window.run("echo", around(1, runs), (n) => `ECHO:${n}`);
const blob = (window: Contender, bytes: number) => window.run("blob", [bytes], (n) => `BLOB_${n}_OK`);
const inspector = (values: number[], name = "Inspector") =>
  values.length > 0 ? { name, value: median(values) } : undefined;

async function inTurns<T>(
  run: Run,
  tools: number,
  measure: (window: Contender, ours: boolean) => Promise<T>,
) {
  const sides = { ours: [] as T[], theirs: [] as T[] };
  await repeat(rounds(run), async () => {
    sides.ours.push(await afresh(openPatchbay(run.sandbox, tools), (window) => measure(window, true)));
    if (!run.smoke)
      sides.theirs.push(await afresh(openInspector(run.sandbox, tools), (window) => measure(window, false)));
  });
  return {
    ...sides,
    timing: (pick: (round: T) => Timing) => ({
      ...figure(typical(sides.ours.map(pick))),
      against: inspector(sides.theirs.map((round) => pick(round).ms)),
    }),
    amount: (unit: Row["unit"], pick: (round: T) => number) => ({
      ours: median(sides.ours.map(pick)),
      unit,
      against: inspector(sides.theirs.map(pick)),
    }),
  };
}

async function slowestKey(window: Contender): Promise<Timing> {
  // Each key changes what matches.
  const timings = [
    await window.filter("4", "tool_00000", false),
    await window.filter("9", "tool_00004", false),
    await window.filter("Backspace", "tool_00004", true),
    await window.filter("Backspace", "tool_00000", true),
  ];
  return timings.reduce((a, b) => (a.ms > b.ms ? a : b));
}

/** How the Inspector fares with a result that may be too much for it. */
function attempt({ sandbox }: Run, bytes: number): Promise<number | string> {
  return afresh(openInspector(sandbox, 0), async (window) => {
    await window.connect();
    return (await blob(window, bytes)).ms;
  }).catch((error) => (error instanceof NoResult ? error.message : Promise.reject(error)));
}

export const scenarios: Record<string, Scenario> = {
  async calls(run) {
    const count = run.smoke ? 10 : 10_000;
    const { timing, amount } = await inTurns(run, 0, async (window) => {
      await repeat(4, settle);
      const megabytes = window.megabytes();
      await window.connect();
      return {
        launchMs: window.launchMs,
        megabytes,
        echo: await echo(window, run.smoke ? 1 : 7),
        flood: await window.run("flood", [count], (n) => `FLOOD_${n}_DONE`),
        kept: await window.notificationsKept(),
      };
    });
    const empty = run.smoke ? [] : await measureEmptyWindow(run.sandbox, rounds(run));
    const floor = (of: "launchMs" | "megabytes") => ({
      name: "An empty Wails window",
      value: median(empty.map((round) => round[of])),
    });
    const rows: Row[] = [
      {
        what: "Launch to usable",
        ...amount("ms", (r) => r.launchMs),
        goal: { ratio: 0.45 },
        floor: floor("launchMs"),
      },
      {
        what: "Idle memory (PSS, all processes)",
        ...amount("MB", (r) => r.megabytes),
        goal: { ratio: 0.47 },
        floor: floor("megabytes"),
      },
      { what: "Run to result painted, `echo`", ...timing((r) => r.echo), goal: { ratio: 0.3 } },
      { what: "10,000 notifications in one call", ...timing((r) => r.flood), goal: { ratio: 0.08 } },
      { what: "Their longest stall", ...amount("ms", (r) => r.flood.stallMs), goal: { limit: 50 } },
      {
        what: "The share of them kept",
        ...amount("%", (r) => (100 * r.kept) / count),
        goal: { limit: 100, atLeast: true },
      },
    ];
    rows.forEach(run.report);
  },

  async tools(run) {
    const runs = run.smoke ? 1 : 7;
    const { timing } = await inTurns(run, run.smoke ? 50 : 5000, async (window, ours) => ({
      connect: await window.connect(),
      key: await slowestKey(window),
      // Each of the Inspector's takes seconds, with the steps around it.
      echo: await echo(window, ours ? runs : 1),
    }));
    const few = await repeat(run.smoke ? 0 : rounds(run), () =>
      afresh(openPatchbay(run.sandbox, 0), (window) => window.connect().then(() => echo(window, runs))),
    );
    const listed = { what: "Run `echo` with 5,000 tools listed", ...timing((r) => r.echo) };
    const rows: Row[] = [
      { what: "Connect, to 5,000 tools on screen", ...timing((r) => r.connect), goal: { ratio: 0.15 } },
      { what: "Slowest filter keystroke at 5,000 tools", ...timing((r) => r.key), goal: { ratio: 0.03 } },
      listed,
      { ...listed, against: { name: "With 3 tools", value: typical(few).ms }, goal: { ratio: 1 } },
    ];
    rows.forEach(run.report);
  },

  async results(run) {
    const scale = run.smoke ? 100 : 1e5;
    const { ours, theirs, timing } = await inTurns(run, 0, async (window, ours) => {
      await window.connect();
      return repeat(ours ? 3 : 1, (power) => blob(window, scale * 10 ** power));
    });
    const at = (index: number) => (round: Timing[]) => round[index] as Timing;
    run.report({ what: "100 KB of JSON", ...timing(at(0)), goal: { ratio: 0.007 } });
    const against = inspector(
      theirs.map((round) => at(0)(round).ms),
      "Inspector at 100 KB",
    );
    for (const [power, what, ratio] of [
      [1, "1 MB of JSON", 0.01],
      [2, "10 MB of JSON", 0.055],
    ] as const) {
      run.report({ what, ...figure(typical(ours.map(at(power)))), against, goal: { ratio } });
    }
  },

  /** Once each, since these are about whether a result arrives at all. */
  async extremes(run) {
    const sizes = run.smoke ? [] : [1, 10];
    const timings = await afresh(openPatchbay(run.sandbox, 0), async (window) => {
      await window.connect();
      return run.smoke ? [await blob(window, 100)] : repeat(3, (power) => blob(window, 1e6 * 10 ** power));
    });
    for (const [power, timing] of timings.entries()) {
      const megabytes = 10 ** power;
      const against = sizes.includes(megabytes)
        ? { name: "Inspector", value: await attempt(run, megabytes * 1e6) }
        : undefined;
      const row = { what: `${megabytes} MB of JSON, once`, ...figure(timing) };
      const tenth = { name: "Our 10 MB", value: timings[1]?.ms ?? Number.NaN };
      run.report(megabytes === 100 ? { ...row, against: tenth, goal: { ratio: 10 } } : { ...row, against });
    }
  },
};
