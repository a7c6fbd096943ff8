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
  /** What else the answer depends on, as JSON: another revision is another question. */
  revision?: unknown;
  /** While a new question loads, keep returning the last one's data. */
  keepPrevious?: boolean;
  /** What has not changed keeps its identity from one answer to the next, and so is not drawn again. */
  steady?: boolean;
}

/** For what changes only when finished calls are rewritten. No call has this id, so the events of new calls pass it by. */
export const pastCalls: LiveOptions = { topic: "calls", callId: -1 };

// Answers that nobody is showing stay for a while, so that going back to a tab paints at once.
const spareAnswers = 24;
const queries = new Map<string, LiveOptions & { query: Query<unknown> }>();

const fetchIds = new Map<unknown, number>();

/**
 * The query for a function and its arguments, shared by all who ask alike. The function is known by its
 * identity, so it must be a method of `api` or be declared at the top of a module.
 */
export function liveQuery<Args extends unknown[], T>(
  fetch: (...args: Args) => Promise<T>,
  args: NoInfer<Args>,
  options: LiveOptions = {},
): Query<T> {
  if (!fetchIds.has(fetch)) fetchIds.set(fetch, fetchIds.size);
  const id = JSON.stringify([fetchIds.get(fetch), args, { ...options, keepPrevious: undefined }]);
  const entry = queries.get(id) ?? { ...options, query: new Query<unknown>(() => fetch(...args), options) };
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

/** The answer to a liveQuery. With null for arguments it asks nothing. */
export function useLive<Args extends unknown[], T>(
  fetch: (...args: Args) => Promise<T>,
  args: NoInfer<Args> | null,
  options: LiveOptions = {},
): Snapshot<T> {
  const query = args && liveQuery(fetch, args, options);
  const snapshot = useSyncExternalStore<Snapshot<T>>(
    query?.subscribe ?? neverChanges,
    () => query?.snapshot ?? nothing,
  );
  const previous = useRef(snapshot);
  if (!query || "data" in snapshot || snapshot.error) previous.current = snapshot;
  return options.keepPrevious ? previous.current : snapshot;
}

/** A part of a steady query's answer. Changes to the rest of it draw nothing. */
export const usePartOf = <T, Part>(query: Query<T>, pick: (data: T | undefined) => Part): Part =>
  useSyncExternalStore(query.subscribe, () => pick(query.snapshot.data));

const newSignal = async () => ({});

/** A value whose identity changes with the topic, at most once in `delayMs`. */
export function useChangeSignal(topic: Topic, delayMs: number): unknown {
  return useLive(newSignal, [], { topic, delayMs }).data;
}
