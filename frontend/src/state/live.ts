import { useRef, useSyncExternalStore } from "react";
import type { Change, Topic } from "@/api";
import { Query, type Snapshot } from "./query";

interface LiveOptions {
  /** Fetch again whenever this topic, or one of these, changes. */
  topic?: Topic | Topic[];
  /** Ignore changes that name another call. */
  callId?: number;
  /** Gather changes for this long before fetching again. */
  delayMs?: number;
  /** While a new key loads, keep returning the last key's data. */
  keepPrevious?: boolean;
}

/** For what changes only when finished calls are rewritten. No call has this id, so the events of new calls pass it by. */
export const pastCalls: LiveOptions = { topic: "calls", callId: -1 };

// Answers that nobody is showing stay for a while, so that going back to a tab paints at once.
const spareAnswers = 24;
const queries = new Map<string, LiveOptions & { query: Query<unknown> }>();

export function liveQuery<T>(
  key: readonly unknown[],
  fetch: () => Promise<T>,
  options: LiveOptions = {},
): Query<T> {
  const id = JSON.stringify(key);
  const entry = queries.get(id) ?? { ...options, query: new Query<unknown>(fetch) };
  entry.query.fetch = fetch;
  // A Map keeps the order of insertion, which makes this the most recently used.
  queries.delete(id);
  queries.set(id, entry);
  return entry.query as Query<T>;
}

/** Refreshes what is on screen and touched by the changes. The rest refreshes when next shown. */
export function applyChanges(changes: Change[]) {
  const spare: string[] = [];
  for (const [id, { query, topic, callId, delayMs }] of queries) {
    const touches = (change: Change) =>
      [topic].flat().includes(change.topic) && (!callId || !change.callId || change.callId === callId);
    if (!query.watched) spare.push(id);
    else if (changes.some(touches)) query.invalidate(delayMs);
  }
  for (const id of spare.slice(0, -spareAnswers)) queries.delete(id);
}

/** Drops the answers that nobody is showing, which may be out of date or what crashed a pane. */
export function forgetSpareAnswers() {
  for (const [id, { query }] of queries) if (!query.watched) queries.delete(id);
}

const nothing: Snapshot<never> = {};
const neverChanges = () => () => {};

/** The answer to `fetch`, shared by all who use the same key. A null key asks nothing. */
export function useLive<T>(
  key: readonly unknown[] | null,
  fetch: () => Promise<T>,
  options: LiveOptions = {},
): Snapshot<T> {
  const query = key && liveQuery(key, fetch, options);
  const snapshot = useSyncExternalStore<Snapshot<T>>(
    query?.subscribe ?? neverChanges,
    () => query?.snapshot ?? nothing,
  );
  const previous = useRef(snapshot);
  if (!query || "data" in snapshot || snapshot.error) previous.current = snapshot;
  return options.keepPrevious ? previous.current : snapshot;
}

/** A value whose identity changes with the topic, at most once in `delayMs`. */
export function useChangeSignal(topic: Topic, delayMs: number): unknown {
  return useLive(["signal", topic, delayMs], async () => ({}), { topic, delayMs }).data;
}
