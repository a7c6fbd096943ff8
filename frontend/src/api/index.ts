import * as bindings from "../../wailsjs/go/bridge/API";
import { EventsOn, OnFileDrop, Quit } from "../../wailsjs/runtime/runtime";
import { decodeError } from "./errors";
import type { Change } from "./types";

export { ApiError, isNotFound, needsPassphrase } from "./errors";
export type * from "./types";

declare const go: {
  bridge: { API?: object; Gate: { Invoke(token: string, name: string, args: unknown[]): Promise<unknown> } };
};

// Only this origin can read the token, without which Go refuses every call.
const token = fetch("/token").then((response) => response.text());

async function invoke(name: string, args: unknown[]) {
  return go.bridge.Gate.Invoke(await token, name, args).catch((reason: unknown) => {
    throw decodeError(reason);
  });
}

// Where the generated bindings look for their methods.
go.bridge.API = Object.fromEntries(
  Object.keys(bindings).map((name) => [name, (...args: unknown[]) => invoke(name, args)]),
);

/** The bridge's methods. Each rejects with an ApiError. */
export const api = bindings;

export function onChanges(listener: (changes: Change[]) => void): () => void {
  return EventsOn("changes", (batch: { events: Change[] }) => listener(batch.events));
}

/** Hears of each choice in the native menus, by the action's id. */
export function onMenuChoice(listener: (id: string) => void): () => void {
  return EventsOn("menu", listener);
}

/** Hears of files dropped anywhere on the window, by their paths, which a page cannot learn itself. */
export function onFilesDropped(listener: (paths: string[]) => void) {
  OnFileDrop((_x, _y, paths) => listener(paths), false);
}

/** Holds the window open, when it is asked to close, until `finish` is done, and for good if that gives false. */
export function beforeQuitting(finish: () => Promise<boolean>) {
  EventsOn("closing", () => finish().then((mayQuit) => (mayQuit ? Quit() : api.StayOpen()), Quit));
}

export const quit = Quit;
