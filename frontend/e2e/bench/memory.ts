import { readdirSync, readFileSync } from "node:fs";

function readProc(path: string): string {
  try {
    return readFileSync(`/proc/${path}`, "utf8");
  } catch {
    // The process or thread has just ended.
    return "";
  }
}

/** A process and all its descendants. Linux only. */
function familyOf(pid: number): number[] {
  const children = readdirSync("/proc").filter(
    (name) => /^\d+$/.test(name) && readProc(`${name}/status`).includes(`\nPPid:\t${pid}\n`),
  );
  return [pid, ...children.flatMap((child) => familyOf(Number(child)))];
}

const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);

/** The proportional set size of a process and its descendants, in MB. */
export function memoryOf(pid: number, skip = (_commandLine: string) => false): number {
  const counted = familyOf(pid).filter((member) => !skip(readProc(`${member}/cmdline`)));
  return (
    sum(
      counted.map((member) => Number(/^Pss:\s+(\d+)/m.exec(readProc(`${member}/smaps_rollup`))?.[1] ?? 0)),
    ) / 1024
  );
}

/** The processor time that a process has used itself, or 0 once it has gone. */
export function ownCpuSecondsOf(pid: number): number {
  const ticksPerSecond = 100;
  const ticks = readProc(`${pid}/stat`).split(") ").at(-1)?.split(" ").slice(11, 13) ?? [];
  return sum(ticks.map(Number)) / ticksPerSecond;
}

/** The processor time that a process and its living descendants have used. */
export const cpuSecondsOf = (pid: number) => sum(familyOf(pid).map(ownCpuSecondsOf));
