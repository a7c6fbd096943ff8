import { MessageCircleQuestion, Undo2 } from "lucide-react";
import { type ReactNode, useEffect, useRef } from "react";
import { actions, runAction } from "@/state/actions";
import { useRoom } from "@/state/room";
import { Button, consenting, LossWarning, matchesKeys, Visible } from "@/ui";
import { useHeldCancel } from "./useHeldCancel";
import type { Reply } from "./useReply";

interface QuestionFrameProps {
  server: string;
  /** What the server wants, to follow its name. */
  asks: string;
  reply: Reply;
  note?: ReactNode;
  /** Buttons in place of Accept. No shortcut presses them. */
  accept?: ReactNode;
  children: ReactNode;
}

/** In pixels, for the bars above a question, a few fields and the answers. */
const roomToAnswer = 620;

/** Who asks, above the question, and the three answers, which stay in view below it. */
export function QuestionFrame({ server, asks, reply, note, accept, children }: QuestionFrameProps) {
  const acceptKeys = actions.run.keys ?? "";
  const frame = useRef<HTMLElement>(null);
  const askingToCancel = useHeldCancel(reply.edited);
  useRoom(roomToAnswer);
  // It takes the focus from Run, so that its keys work, but never from someone who is typing.
  useEffect(() => {
    if (document.activeElement?.matches("body, [data-resting], header button")) frame.current?.focus();
  }, []);
  return (
    <section
      ref={frame}
      tabIndex={-1}
      {...consenting}
      aria-label={`Question from ${server}`}
      className="flex min-w-0 flex-col outline-none"
      onKeyDown={(event) => {
        if (!matchesKeys(event.nativeEvent, acceptKeys)) return;
        event.preventDefault();
        if (!accept) reply.settle("accept");
      }}
    >
      <h2 className="flex h-8 shrink-0 items-center gap-1.5 bg-accent-soft px-4 text-accent">
        <MessageCircleQuestion size={14} aria-hidden className="shrink-0" />
        <span title={server} className="truncate font-semibold">
          {server}
        </span>
        <span className="shrink-0">{asks}</span>
      </h2>
      <div className="flex max-w-2xl flex-col gap-3 px-4 py-3">{children}</div>
      <fieldset
        disabled={reply.sending}
        className="sticky bottom-0 flex min-w-0 flex-wrap items-center gap-2 border-t bg-canvas px-4 py-2 [@container_response_(height<11rem)]:static"
      >
        {accept ?? (
          <Button variant="primary" keys={acceptKeys} onClick={() => reply.settle("accept")}>
            Accept
          </Button>
        )}
        <Button onClick={() => reply.settle("decline")}>Decline</Button>
        <Button variant="ghost" onClick={() => reply.settle("cancel")}>
          Cancel
        </Button>
        {note}
        {reply.earlier && (
          <div role="note" className="flex w-full flex-wrap items-center gap-1 text-sm">
            <Visible
              className="mr-1 min-w-0 truncate text-muted"
              text={`You had begun a reply to ${reply.earlier.message ? `“${reply.earlier.message}”` : "an earlier request."}`}
            />
            <Button size="sm" icon={Undo2} onClick={reply.earlier.restore}>
              Restore reply
            </Button>
            <Button size="sm" variant="ghost" onClick={reply.earlier.discard}>
              Discard
            </Button>
          </div>
        )}
        {askingToCancel && (
          <LossWarning
            className="w-full rounded-md px-3"
            cause="Cancelling"
            label="Discard and cancel"
            onDiscard={() => {
              reply.forget();
              runAction("cancel");
            }}
          />
        )}
      </fieldset>
    </section>
  );
}
