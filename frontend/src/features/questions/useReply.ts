import { useState } from "react";
import { type Answer, api, type Question } from "@/api";
import { useQuestions } from "@/state/questions";
import { droppedReply, forgetReply, noteReply, unsentReply } from "@/state/replies";
import { toast, toastError } from "@/ui";

export interface Reply {
  sending: boolean;
  edited: boolean;
  settle: (action: Answer["action"]) => void;
  /** For when the user has agreed to lose what was typed. */
  forget: () => void;
  /** What was typed for an earlier question of this server, which went unanswered. */
  earlier?: { message: string; restore: () => void; discard: () => void };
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
  const [dropped, setDropped] = useState(() => droppedReply(question, open));
  const edit = (next: Draft) => {
    noteReply(question, next);
    setDraft(next);
    setEdited(true);
  };
  const earlier = dropped && {
    message: dropped.question.message,
    restore() {
      forgetReply(dropped.question.id);
      edit(dropped.draft as Draft);
    },
    discard() {
      forgetReply(dropped.question.id);
      setDropped(droppedReply(question, open));
    },
  };
  const reply = {
    draft,
    sending,
    edited,
    edit,
    forget: () => forgetReply(id),
    // Restoring would replace what is typed here.
    earlier: edited ? undefined : earlier,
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
