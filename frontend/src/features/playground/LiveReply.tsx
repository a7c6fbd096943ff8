import { Clock, LoaderCircle } from "lucide-react";
import { useStore } from "zustand";
import { api, type ChatApproval, type ChatTurn, type ChatVerdict } from "@/api";
import { Badge, Button, consenting, toastError, Visible } from "@/ui";
import { useInChat } from "./context";
import { ModelText, PlainText, Reasoning } from "./ModelText";

/** The reply on its way, or the call that waits for approval. `final` is the side's latest turn. */
export function LiveReply({ side, final }: { side: number; final?: ChatTurn }) {
  const { feed } = useInChat();
  const now = useStore(feed, ({ live }) => live?.sides[side]);
  if (!now) return null;
  if (now.approval) return <Approval key={now.approval.id} approval={now.approval} />;
  if (final?.calls.some(({ state }) => ["pending", "asking", "running"].includes(state))) return null;
  // Only whole paragraphs are parsed, so that a token costs no more in a long reply.
  const whole = now.text.lastIndexOf("\n\n") + 1;
  const tail = now.text.slice(whole).trimStart();
  return (
    <div aria-busy className="flex flex-col gap-1.5">
      <Reasoning text={now.reasoning} />
      <ModelText text={now.text.slice(0, whole)} />
      {tail && <PlainText text={tail} />}
      {now.waiting ? (
        <p role="status" className="flex gap-2 rounded-md bg-warn-soft px-2.5 py-1.5 text-sm text-warn">
          <Clock size={14} aria-hidden className="mt-0.5 shrink-0" />
          <Visible className="min-w-0 wrap-anywhere" text={`Waiting: ${now.waiting}. Esc gives up.`} />
        </p>
      ) : (
        <p role="status" className="flex items-center gap-1.5 text-faint text-xs">
          <LoaderCircle size={12} aria-hidden className="motion-safe:animate-spin" />
          {now.text ? "Answering" : now.reasoning ? "Thinking" : "Waiting for the model"}
        </p>
      )}
    </div>
  );
}

function Approval({ approval: { id, call, destructive } }: { approval: ChatApproval }) {
  const chat = useInChat();
  const decide = (verdict: ChatVerdict) => () => api.DecideCall(chat.id, id, verdict).catch(toastError);
  return (
    <section
      aria-label="Approval"
      // At the foot of its column, it stays in view and still while the other side goes on.
      className="mt-auto flex flex-col gap-2 rounded-md border border-accent bg-accent-soft p-3"
      {...consenting}
    >
      <p role="alert" className="wrap-anywhere">
        Let the model call <Visible className="mono font-semibold" text={call.tool} /> on{" "}
        <Visible text={call.server} />?{" "}
        <Badge tone={destructive ? "danger" : "neutral"}>
          {destructive ? "destructive" : "not read-only"}
        </Badge>
      </p>
      <Visible
        as="pre"
        className="mono max-h-48 overflow-y-auto rounded-md border bg-canvas px-2.5 py-1.5 whitespace-pre-wrap wrap-anywhere"
        text={call.asked.arguments || "{}"}
      />
      <div data-clear-of-toasts className="flex flex-wrap gap-2">
        <Button variant="primary" onClick={decide("once")}>
          Allow
        </Button>
        <Button title="Until Patchbay quits, or the tool or its server changes" onClick={decide("chat")}>
          Allow in this chat
        </Button>
        <Button onClick={decide("deny")}>Deny</Button>
      </div>
    </section>
  );
}
