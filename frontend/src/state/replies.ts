// A half-written reply outlives a visit to another tab, and its question. It may hold a password, so it is never saved.
import type { Question } from "@/api";
import { currentServer } from "./servers";

interface Unsent {
  question: Question;
  draft: unknown;
  /** That of its server, so that a later server of the same name is not offered it. */
  generation?: string;
  isStale?: boolean;
}

const unsent = new Map<number, Unsent>();
let isFollowed: ((server: string) => boolean) | undefined;

export const noteReply = (question: Question, draft: unknown) =>
  void unsent.set(question.id, { question, draft, generation: currentServer(question.server)?.generation });

export const forgetReply = (id: number) => void unsent.delete(id);

/** For a new prompt, whose questions may only look the same. */
export function carryNoEarlierReplies() {
  for (const reply of unsent.values()) reply.isStale = true;
}

/** Has the replies to some servers filled in again when a restart repeats their questions. Returns the way to stop. */
export function carryReplies(isOurs: (server: string) => boolean) {
  isFollowed = isOurs;
  return () => {
    isFollowed = undefined;
  };
}

// Without a form's fields, which the edit that led to the restart may have changed.
const wording = ({ message, systemPrompt, turns }: Question) =>
  JSON.stringify([message, systemPrompt, turns?.length]);

/** The reply that best fits a question, of those whose own question has gone unanswered. */
export function droppedReply(question: Question, open: Question[]): Unsent | undefined {
  const dropped = [...unsent.values()].filter(
    ({ question: was, generation }) =>
      was.server === question.server &&
      was.kind === question.kind &&
      generation === currentServer(was.server)?.generation &&
      !open.some(({ id }) => id === was.id),
  );
  return dropped.findLast(({ question: was }) => wording(was) === wording(question)) ?? dropped.at(-1);
}

/** What was typed for a question, or for one that Follow has had asked again. */
export function unsentReply(question: Question, open: Question[]): unknown {
  const dropped = droppedReply(question, open);
  const repeats = dropped && !dropped.isStale && wording(dropped.question) === wording(question);
  if (repeats && isFollowed?.(question.server) && !unsent.has(question.id)) {
    forgetReply(dropped.question.id);
    noteReply(question, dropped.draft);
  }
  return unsent.get(question.id)?.draft;
}
