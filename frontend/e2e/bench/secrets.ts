// What masking costs a tap, when every call has a secret that it has never seen.
import { randomBytes } from "node:crypto";
import { commands } from "../support/servers";
import { measure } from "./commands-measure";
import { freshHome } from "./depots";
import { median, type Run, repeat, type Scenario } from "./scenario";

const clientInfo = { name: "bench", version: "1" };
const hello = {
  method: "initialize",
  params: { protocolVersion: "2025-11-25", capabilities: {}, clientInfo },
};

/** The tap's own processor time, for calls that each have a new value in an argument of this name. */
async function tap({ sandbox, smoke }: Run, argument: string, passphrase?: string): Promise<number> {
  const calls = smoke ? 5 : 20_000;
  freshHome(sandbox);
  sandbox.env.PATCHBAY_PASSPHRASE = passphrase;
  const echoes = Array.from({ length: calls }, () => ({
    method: "tools/call",
    params: { name: "echo", arguments: { message: "hi", [argument]: randomBytes(16).toString("hex") } },
  }));
  const args = ["tap", "load", "--", ...commands.load()];
  const requests = [hello, ...echoes];
  const { processorMs } = await measure(sandbox, { args, requests, oneByOne: true, prints: "ECHO:hi" });
  const { stdout } = await sandbox.cli("history", "--tool", "echo", "--limit", `${calls}`, "--jq", "length");
  if (Number(stdout) !== calls) throw new Error(`The tap recorded ${stdout.trim()} of ${calls} calls`);
  return processorMs;
}

export const scenarios: Record<string, Scenario> = {
  async secrets(run) {
    const rounds = await repeat(run.smoke ? 1 : 3, async () => ({
      plain: await tap(run, "note"),
      masked: await tap(run, "api_key"),
      sealed: await tap(run, "api_key", "the benchmark's passphrase"),
    }));
    const against = { name: "With no secret", value: median(rounds.map(({ plain }) => plain)) };
    for (const kind of ["masked", "sealed"] as const) {
      run.report({
        what: `Processor time of \`tap\`, 20,000 calls that each have a new secret, ${kind}`,
        ours: median(rounds.map((round) => round[kind])),
        unit: "ms",
        against,
        goal: { ratio: 1.5 },
      });
    }
  },
};
