import * as bindings from "../../wailsjs/go/bridge/API";
import type { core } from "../../wailsjs/go/models";
import { EventsOn, OnFileDrop, Quit } from "../../wailsjs/runtime/runtime";
import { decodeError } from "./errors";

export { ApiError, needsPassphrase } from "./errors";
export type * from "./types";

/** The bridge's methods. Each rejects with an ApiError. */
export const api = Object.fromEntries(
  Object.entries(bindings).map(([name, method]) => [
    name,
    (...args: unknown[]) =>
      (method as (...args: unknown[]) => Promise<unknown>)(...args).catch((reason: unknown) => {
        throw decodeError(reason);
      }),
  ]),
) as unknown as typeof bindings;

export type Topic = core.Event["topic"];

/** Says that something is out of date, never what it became. A callId of 0 means any call. */
export interface Change {
  topic: Topic;
  callId: number;
}

export function onChanges(listener: (changes: Change[]) => void): () => void {
  return EventsOn("changes", (batch: { events: Change[] }) => listener(batch.events));
}

/** Hears of files dropped anywhere on the window, by their paths, which a page cannot learn itself. */
export function onFilesDropped(listener: (paths: string[]) => void) {
  OnFileDrop((_x, _y, paths) => listener(paths), false);
}

/** Holds the window open, when it is asked to close, until `finish` is done. */
export function beforeQuitting(finish: () => Promise<unknown>) {
  EventsOn("closing", () => finish().finally(Quit));
}
