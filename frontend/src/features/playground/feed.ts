import { useEffect, useState } from "react";
import { createStore, type StoreApi } from "zustand";
import { api, type ChatEntry, type ChatLive, type ChatTurn } from "@/api";

export type TurnEntry = ChatEntry & { turn: ChatTurn };

/** A prompt, and the turns that it has led to. */
export interface Round {
  prompt: ChatEntry;
  turns: TurnEntry[];
}

interface FeedState {
  /** Undefined while they load. */
  rounds?: Round[];
  /** No entry before this id can change. */
  from?: number;
  live?: ChatLive;
  error?: Error;
}

export type Feed = StoreApi<FeedState>;

/** Puts entries in place of those from an id on. The rounds and turns before it keep their identity, so they are not drawn again. */
function withEntries(rounds: Round[], from: number, entries: ChatEntry[]): Round[] {
  if (entries.length === 0) return rounds;
  const merged = rounds.filter(({ prompt }) => prompt.id < from);
  const last = merged.pop();
  if (last) merged.push({ ...last, turns: last.turns.filter(({ id }) => id < from) });
  for (const entry of entries) {
    const { turn } = entry;
    if (turn) merged.at(-1)?.turns.push({ ...entry, turn });
    else merged.push({ prompt: entry, turns: [] });
  }
  return merged;
}

/** Whether the second side has missed an answer that the first still has in its conversation. */
export const joinedLate = (rounds: Round[] = []) =>
  rounds.some(
    ({ turns }, at) => rounds[at + 1]?.prompt.again === false && !turns.some(({ turn }) => turn.side > 0),
  );

async function listen(id: number, feed: Feed, signal: AbortSignal) {
  let seen = { version: -1, stored: -1, from: feed.getState().from ?? 0 };
  while (!signal.aborted) {
    const { cursor, live, entries } = await api.NextInChat(id, seen);
    if (signal.aborted) return;
    // Both at once, or a reply would be gone for a moment between its last token and its entry.
    const rounds = withEntries(feed.getState().rounds ?? [], seen.from, entries);
    feed.setState({ live, rounds, from: cursor.from, error: undefined });
    seen = cursor;
  }
}

/** A chat's entries and the reply on its way, as a store, so that a token redraws only that reply. */
export function useFeed(id: number, updatedAt: number | undefined): Feed {
  const [feed] = useState(() => createStore<FeedState>(() => (id ? {} : { rounds: [] })));
  // biome-ignore lint/correctness/useExhaustiveDependencies: only the time tells of what another program has stored.
  useEffect(() => {
    const mounted = new AbortController();
    if (id) listen(id, feed, mounted.signal).catch((error: Error) => feed.setState({ error }));
    return () => mounted.abort();
  }, [id, feed, updatedAt]);
  return feed;
}
