import { toastError } from "@/ui";

const delayMs = 200;
const waiting = new Map<string, () => Promise<unknown>>();
let timer: ReturnType<typeof setTimeout> | undefined;
let written: Promise<unknown> = Promise.resolve();

/** Saves shortly. A later save under the same key replaces one that has not started. */
export function saveSoon(key: string, save: () => Promise<unknown>) {
  waiting.set(key, save);
  timer ??= setTimeout(saveNow, delayMs);
}

export function saveNow(): Promise<unknown> {
  clearTimeout(timer);
  timer = undefined;
  // Calls that are not awaited can reach Go out of order, and an old value would win.
  for (const save of waiting.values()) written = written.then(save).catch(toastError);
  waiting.clear();
  return written;
}
