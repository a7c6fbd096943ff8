import { useState } from "react";
import { type Answer, api, type Question } from "@/api";
import { toastError } from "@/ui";

// A half-written reply outlives a visit to another tab. It may hold a password, so it is never saved.
const unsent = new Map<number, string>();

export function forgetRepliesExcept(open: Question[]) {
  for (const id of unsent.keys()) if (!open.some((question) => question.id === id)) unsent.delete(id);
}

/** The text of a reply, and the way to settle its question once. */
export function useReply({ id, kind }: Question, initial: () => string) {
  const [text, setText] = useState(() => unsent.get(id) ?? initial());
  const [sending, setSending] = useState(false);
  return {
    text,
    sending,
    edit(next: string) {
      unsent.set(id, next);
      setText(next);
    },
    settle(action: Answer["action"]) {
      if (sending) return;
      setSending(true);
      const reply = action === "accept" ? text : "";
      const answer =
        kind === "sampling" ? { action, content: "", text: reply } : { action, content: reply, text: "" };
      api.Answer(id, answer).catch((error) => {
        setSending(false);
        toastError(error);
      });
    },
  };
}

export type Reply = ReturnType<typeof useReply>;
