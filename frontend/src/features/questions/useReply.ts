import { useState } from "react";
import { type Answer, api, type Question } from "@/api";
import { useQuestions } from "@/state/questions";
import { forgetReply, noteReply, unsentReply } from "@/state/replies";
import { toast, toastError } from "@/ui";

export interface Reply {
  sending: boolean;
  edited: boolean;
  settle: (action: Answer["action"]) => void;
}

/** A reply in the making, and the way to settle its question once. `accepted` is what accepting sends. */
export function useReply<Draft>(
  question: Question,
  initial: () => Draft,
  accepted: (draft: Draft) => Partial<Answer>,
) {
  const { id } = question;
  const open = useQuestions();
  const [typed] = useState(() => unsentReply(question, open) as Draft | undefined);
  const [draft, setDraft] = useState(() => typed ?? initial());
  const [edited, setEdited] = useState(typed !== undefined);
  const [sending, setSending] = useState(false);
  const reply = {
    draft,
    sending,
    edited,
    edit(next: Draft) {
      noteReply(question, next);
      setDraft(next);
      setEdited(true);
    },
    settle(action: Answer["action"]) {
      if (sending) return;
      setSending(true);
      const answer = { action, content: "", text: "", ...(action === "accept" && accepted(draft)) };
      api.Answer(id, answer).then(
        () => forgetReply(id),
        (error) => {
          setSending(false);
          toastError(error);
        },
      );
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
