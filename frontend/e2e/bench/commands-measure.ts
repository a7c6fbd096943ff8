import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { paths } from "../support/paths";
import type { Sandbox } from "../support/sandbox";
import { ownCpuSecondsOf } from "./memory";

export interface Command {
  args: string[];
  /** Requests for standard input, which stays open until each has had a line in reply. */
  requests?: object[];
  /** Sends each request only once the last has had its reply. */
  oneByOne?: boolean;
  cwd?: string;
  /** Text in the output, which shows that the job was done. */
  prints: string;
  exits?: number;
}

/** The most that a process has held in memory so far, in MB, without its children. Linux only. */
function peakOf(pid?: number): number {
  try {
    return Number(/^VmHWM:\s+(\d+)/m.exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1] ?? 0) * 0.001024;
  } catch {
    // It has just ended.
    return 0;
  }
}

/** Runs a command from start to exit. */
export async function measure(sandbox: Sandbox, command: Command) {
  const { args, requests = [], oneByOne, cwd, prints, exits = 0 } = command;
  const input = requests.map((request, id) => `${JSON.stringify({ jsonrpc: "2.0", id, ...request })}\n`);
  const began = performance.now();
  const child = spawn(paths.cli, args, { env: sandbox.env, cwd, timeout: 60_000 });
  let megabytes = 0;
  let processorMs = 0;
  let printedMs: number | undefined;
  const sample = () => {
    megabytes = Math.max(megabytes, peakOf(child.pid));
    processorMs = Math.max(processorMs, 1000 * ownCpuSecondsOf(child.pid ?? 0));
  };
  const sampling = setInterval(sample, 2);
  const chunks: Buffer[] = [];
  let unanswered = requests.length;
  child.stdout.on("data", (chunk: Buffer) => {
    chunks.push(chunk);
    if (printedMs === undefined && chunk.includes(prints)) printedMs = performance.now() - began;
    if (unanswered <= 0) return;
    unanswered -= chunk.toString().split("\n").length - 1;
    if (unanswered <= 0) child.stdin.end();
    else if (oneByOne && chunk.includes("\n")) child.stdin.write(input.at(-unanswered));
  });
  child.stderr.on("data", (chunk: Buffer) => chunks.push(chunk));
  if (unanswered > 0) child.stdin.write(oneByOne ? input[0] : input.join(""));
  else child.stdin.end();
  const [code] = await once(child, "close").finally(() => clearInterval(sampling));
  const ms = performance.now() - began;
  const output = Buffer.concat(chunks);
  if (code !== exits || !output.includes(prints)) {
    const end = output.subarray(-1000);
    throw new Error(`patchbay ${args.join(" ")} exited with ${code}, or did not print ${prints}:\n${end}`);
  }
  return { ms, megabytes, processorMs, printedMs: printedMs ?? ms };
}
