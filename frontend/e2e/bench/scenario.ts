import type { Sandbox } from "../support/sandbox";

/** One line of the table. */
export interface Row {
  what: string;
  ours: number;
  unit: "ms" | "MB" | "calls/s" | "%";
  stallMs?: number;
  /** A figure in the same unit, or why there is none. */
  against?: { name: string; value: number | string };
  /** The most that `ours` may be, or the least: as a share of `against`, or in its own unit. */
  goal?: { ratio: number; atLeast?: boolean } | { limit: number; atLeast?: boolean };
  /** What no client could better: a figure in the same unit, or words. */
  floor?: { name: string; value: number | string };
}

export interface Run {
  sandbox: Sandbox;
  report(row: Row): void;
  /** Only to see that the scenario still works: tiny sizes, once, and no peers. */
  smoke: boolean;
}

/** Any file in this folder may export `scenarios: Record<string, Scenario>`. */
export type Scenario = (run: Run) => Promise<void>;

export function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1] ?? Number.NaN;
}

/** The results of running `step` so many times, one after another. */
export async function repeat<T>(times: number, step: (index: number) => Promise<T>): Promise<T[]> {
  const results: T[] = [];
  for (let index = 0; index < times; index++) results.push(await step(index));
  return results;
}
