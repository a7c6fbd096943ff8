import type { Sandbox } from "../support/sandbox";
import type { Timing } from "./stopwatch";

/** A window that has just started, with the load server saved and never yet connected. */
export interface Contender {
  /** From starting the program until the driver sees the server in its list. */
  launchMs: number;
  megabytes(): number;
  /** Until the tools are on screen. */
  connect(): Promise<Timing>;
  /** The median of running a tool of one field with each value, until its marker is on screen. */
  run(tool: string, values: number[], marker: (value: number) => string): Promise<Timing>;
  /** Presses a key in the tool filter, until a tool is listed or is no longer. */
  filter(key: "4" | "9" | "Backspace", tool: string, listed: boolean): Promise<Timing>;
  /** How many notifications of the last call can still be read. */
  notificationsKept(): Promise<number>;
  close(): Promise<void>;
}

export type Open = (sandbox: Sandbox, tools: number) => Promise<Contender>;

/** Takes a measurement in a window of its own, so that no run warms or burdens another. */
export async function afresh<T>(opening: Promise<Contender>, measure: (window: Contender) => Promise<T>) {
  const window = await opening;
  return measure(window).finally(() => window.close());
}
