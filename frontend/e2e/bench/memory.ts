import { readdirSync, readFileSync } from "node:fs";

function readProc(path: string): string {
  try {
    return readFileSync(`/proc/${path}`, "utf8");
  } catch {
    // The process or thread has just ended.
    return "";
  }
}

/** The proportional set size of a process and all its descendants, in MB. Linux only. */
export function memoryOf(pid: number): number {
  const own = Number(/^Pss:\s+(\d+)/m.exec(readProc(`${pid}/smaps_rollup`))?.[1] ?? 0) / 1024;
  return readdirSync("/proc")
    .filter((name) => /^\d+$/.test(name) && readProc(`${name}/status`).includes(`\nPPid:\t${pid}\n`))
    .reduce((sum, child) => sum + memoryOf(Number(child)), own);
}
