import {
  Ban,
  Braces,
  ChevronRight,
  CircleDashed,
  CircleHelp,
  Hand,
  type LucideIcon,
  SquareArrowOutUpRight,
} from "lucide-react";
import { useState } from "react";
import { api, type ChatCall } from "@/api";
import { useCall } from "@/state/calls";
import { openCall } from "@/state/evals";
import { pastCalls, useLive } from "@/state/live";
import { useQuestions } from "@/state/questions";
import { expectInEval } from "@/state/saved";
import { Button, cx, OutcomeLabel, shownOutcome, toastError, Visible } from "@/ui";
import { CallChips } from "@/widgets/call-chips";
import { useInChat } from "./context";

interface Look {
  word: string;
  icon: LucideIcon;
  style: string;
  advice?: string;
}

/** The states that no recorded call has. */
const looks: Partial<Record<ChatCall["state"], Look>> = {
  asking: { word: "Needs approval", icon: Hand, style: "text-accent" },
  notAllowed: { word: "Denied", icon: Ban, style: "text-muted" },
  notRun: { word: "Not run", icon: CircleDashed, style: "text-faint" },
  unknownTool: {
    word: "Unknown tool",
    icon: CircleHelp,
    style: "text-warn",
    advice: "Nothing was called. See under Tools whether it is left out, or whether a description names it.",
  },
  badArguments: {
    word: "Bad arguments",
    icon: Braces,
    style: "text-warn",
    advice: "Nothing was called. A simpler schema or a larger model may help.",
  },
};

function State({ call: { state, invalid, declined, interrupted } }: { call: ChatCall }) {
  if (interrupted) return <OutcomeLabel outcome="interrupted" />;
  const look = looks[state];
  if (!look)
    return (
      <OutcomeLabel
        outcome={state === "pending" ? "queued" : shownOutcome({ outcome: state, invalid, declined })}
      />
    );
  return (
    <span className={cx("inline-flex shrink-0 items-center gap-1.5 font-medium", look.style)}>
      <look.icon size={14} aria-hidden />
      {look.word}
    </span>
  );
}

interface CallRowProps {
  call: ChatCall;
  turnId: number;
  /** Its place among the turn's calls. */
  at: number;
  isRecent: boolean;
}

/** A call that a model has asked for. Its whole result is mounted only once it is unfolded. */
export function CallRow({ call, turnId, at, isRecent }: CallRowProps) {
  const { id } = useInChat();
  const expect = (key?: string) =>
    api
      .ChatEval(id, turnId, at)
      .then((made) => expectInEval(made, key))
      .catch(toastError);
  const { server, tool, callId, told, state } = call;
  const [chosen, setOpen] = useState<boolean>();
  const asks = useQuestions().some((question) => callId !== 0 && question.callId === callId);
  const hasApp = useCall(isRecent ? callId : undefined)?.hasApp;
  const open = asks || (chosen ?? hasApp ?? false);
  const advice = looks[state]?.advice;
  return (
    <section aria-label={`Call of ${tool}`} className="overflow-hidden rounded-md border">
      <div className="flex h-8 items-center gap-1 bg-panel pr-1">
        <button
          type="button"
          data-unfolds
          aria-expanded={open}
          title={server ? `${tool} on ${server}` : tool}
          onClick={() => setOpen(!open)}
          className="flex h-full min-w-0 flex-1 items-center gap-2 px-2 text-left text-sm"
        >
          <ChevronRight size={12} aria-hidden className={cx("shrink-0 text-faint", open && "rotate-90")} />
          <Visible className="mono min-w-0 truncate font-medium" text={tool} />
          <Visible
            className="mono w-0 flex-1 truncate text-muted"
            text={open ? "" : call.arguments.slice(0, 300)}
          />
          <State call={call} />
        </button>
        {callId !== 0 && (
          <Button
            variant="ghost"
            size="sm"
            icon={SquareArrowOutUpRight}
            title="Open it in the tool's tab, to edit it and run it again"
            onClick={() => openCall(callId)}
          >
            <span className="@max-sm:sr-only">Open</span>
          </Button>
        )}
      </div>
      {open && (
        <Visible
          as="pre"
          className="mono max-h-40 overflow-y-auto border-t px-3 py-1.5 whitespace-pre-wrap wrap-anywhere"
          text={call.arguments || "{}"}
        />
      )}
      {open && server && (
        <div className="flex items-baseline gap-2 border-t px-3 py-1.5">
          <span className="shrink-0 text-faint text-sm">Expect in an eval</span>
          <CallChips tool={tool} args={call.arguments} onExpect={expect} />
        </div>
      )}
      {open && callId !== 0 ? (
        <Result call={call} tall={asks || Boolean(hasApp)} />
      ) : (
        told && (
          <div className="border-t px-3 py-1.5">
            <Visible
              as="p"
              title="What the model was told"
              className={cx("mono text-muted wrap-anywhere", !open && "line-clamp-2")}
              text={open ? told : told.slice(0, 400)}
            />
            {advice && <p className="text-sm text-warn">{advice}</p>}
          </div>
        )
      )}
    </section>
  );
}

function Result({ call, tall }: { call: ChatCall; tall: boolean }) {
  const { response } = useInChat();
  const { error } = useLive(api.Summary, [call.callId], pastCalls);
  if (error) {
    return (
      <div className="border-t px-3 py-1.5">
        <p className="text-faint text-sm">This call is no longer in the history. The model was told:</p>
        <Visible as="p" className="mono whitespace-pre-wrap text-muted wrap-anywhere" text={call.told} />
      </div>
    );
  }
  return <div className={cx("border-t", tall ? "h-[min(30rem,58vh)]" : "h-72")}>{response(call)}</div>;
}
