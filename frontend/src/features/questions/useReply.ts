import { useState } from "react";
import { type Answer, api, type Question } from "@/api";
import { toast, toastError } from "@/ui";

// A half-written reply outlives a visit to another tab. It may hold a password, so it is never saved.
const unsent = new Map<number, unknown>();

export function forgetRepliesExcept(open: Question[]) {
  for (const id of unsent.keys()) if (!open.some((question) => question.id === id)) unsent.delete(id);
}

export interface Reply {
  sending: boolean;
  edited: boolean;
  settle: (action: Answer["action"]) => void;
}

/** A reply in the making, and the way to settle its question once. `accepted` is what accepting sends. */
export function useReply<Draft>(
  { id }: Question,
  initial: () => Draft,
  accepted: (draft: Draft) => Partial<Answer>,
) {
  const [draft, setDraft] = useState(() => (unsent.get(id) as Draft | undefined) ?? initial());
  const [edited, setEdited] = useState(() => unsent.has(id));
  const [sending, setSending] = useState(false);
  const reply = {
    draft,
    sending,
    edited,
    edit(next: Draft) {
      unsent.set(id, next);
      setDraft(next);
      setEdited(true);
    },
    settle(action: Answer["action"]) {
      if (sending) return;
      setSending(true);
      const answer = { action, content: "", text: "", ...(action === "accept" && accepted(draft)) };
      api.Answer(id, answer).catch((error) => {
        setSending(false);
        toastError(error);
      });
    },
    /** For Enter in a field, which may be a slip. Accept itself sends anything, since this is a debugger. */
    acceptIf(ready: Promise<boolean>) {
      ready.then((yes) => {
        if (yes) reply.settle("accept");
        else toast("Not sent: a field is empty or invalid. Accept sends it as it is.");
      }, toastError);
    },
  };
  return reply;
}
