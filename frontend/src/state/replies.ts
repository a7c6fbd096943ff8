// A half-written reply outlives a visit to another tab. It may hold a password, so it is never saved.
import type { Question } from "@/api";

const unsent = new Map<number, { question: Question; draft: unknown; isStale?: boolean }>();
let isFollowed: ((server: string) => boolean) | undefined;

export const noteReply = (question: Question, draft: unknown) =>
  void unsent.set(question.id, { question, draft });

export const forgetReply = (id: number) => void unsent.delete(id);

/** Those that wait for their question to be asked again. */
const carried = () =>
  [...unsent.values()].filter(({ question, isStale }) => !isStale && isFollowed?.(question.server));

export function forgetRepliesExcept(open: Question[]) {
  const kept = [...open, ...carried().map(({ question }) => question)];
  for (const id of unsent.keys()) if (!kept.some((question) => question.id === id)) unsent.delete(id);
}

/** For a new prompt, whose questions may only look the same. */
export function carryNoEarlierReplies() {
  for (const reply of unsent.values()) reply.isStale = true;
}

/** Keeps replies through restarts of some servers, which drop their questions. Returns the way to stop. */
export function carryReplies(isOurs: (server: string) => boolean) {
  isFollowed = isOurs;
  return () => {
    isFollowed = undefined;
  };
}

// Without a form's fields, which the edit that led to the restart may have changed.
const wording = ({ server, kind, message, systemPrompt, turns }: Question) =>
  JSON.stringify([server, kind, message, systemPrompt, turns?.length]);

/** What was typed for a question, or for a dropped one that it repeats. */
export function unsentReply(question: Question, open: Question[]): unknown {
  const dropped = carried().find(
    ({ question: was }) => wording(was) === wording(question) && !open.some(({ id }) => id === was.id),
  );
  if (dropped && !unsent.has(question.id)) {
    forgetReply(dropped.question.id);
    noteReply(question, dropped.draft);
  }
  return unsent.get(question.id)?.draft;
}
