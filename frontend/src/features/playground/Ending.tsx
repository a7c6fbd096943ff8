import {
  CirclePause,
  Gauge,
  type LucideIcon,
  MessageSquareOff,
  Repeat,
  Replace,
  Scissors,
  ShieldX,
  Square,
  Unplug,
} from "lucide-react";
import { use } from "react";
import type { ChatTurn } from "@/api";
import { showModels } from "@/state/models";
import { Button, cx, FailurePanel, ShowWireLog } from "@/ui";
import { useInChat } from "./context";

interface Note {
  icon: LucideIcon;
  title: string;
  advice: string;
  /** A limit in the settings is the cause. */
  isLimit?: boolean;
  isQuiet?: boolean;
}

const notes: Partial<Record<NonNullable<ChatTurn["end"]>, Note>> = {
  cutOff: {
    icon: Scissors,
    title: "The reply was cut off.",
    advice: "Allow more tokens in a reply, or give the model a larger context.",
    isLimit: true,
  },
  turnLimit: {
    icon: Repeat,
    title: "Stopped at the limit of turns.",
    advice: "See whether the model is going in circles. If not, raise the limit.",
    isLimit: true,
  },
  tokenLimit: {
    icon: Gauge,
    title: "Stopped at the limit of tokens.",
    advice: "Leave some tools out, start a new chat, or raise the limit.",
    isLimit: true,
  },
  refused: {
    icon: ShieldX,
    title: "The model or its provider refused.",
    advice: "Reword the prompt, or try another model.",
  },
  callCancelled: {
    icon: Unplug,
    title: "Stopped, since a call got no answer.",
    advice: "Its server failed, restarted or was disconnected, or you cancelled it. It may have run.",
  },
  serverChanged: {
    icon: Replace,
    title: "Stopped, since a server or the environment has changed.",
    advice: "Ask again to use the one that is there now.",
  },
  stopped: { icon: Square, title: "Stopped.", advice: "", isQuiet: true },
};

const unfinished: Note = {
  icon: CirclePause,
  title: "This answer has no end.",
  advice: "Patchbay quit before it was finished, or another program is still at it.",
  isQuiet: true,
};

const empty: Note = {
  icon: MessageSquareOff,
  title: "The model said nothing.",
  advice: "Its reply is under Request and reply.",
  isQuiet: true,
};

function noteOf(turn: ChatTurn | undefined) {
  if (!turn?.end) return unfinished;
  return turn.end === "answered" && !turn.text.trim() ? empty : notes[turn.end];
}

/** Why an answer has ended, unless it simply has. `turn` is its last. */
export function Ending({ turn, isLast }: { turn: ChatTurn | undefined; isLast: boolean }) {
  const { askAgain, showSettings } = useInChat();
  const showWireLog = use(ShowWireLog);
  if (turn?.failure) {
    // With no request to the model it was a server that failed, and only those are in the wire log.
    return (
      <ShowWireLog value={turn.hasExchange ? undefined : showWireLog}>
        <FailurePanel failure={turn.failure} onRetry={isLast ? askAgain : undefined}>
          {isLast && turn.hasExchange && <Button onClick={() => showModels()}>Edit models</Button>}
        </FailurePanel>
      </ShowWireLog>
    );
  }
  const note = noteOf(turn);
  if (!note) return null;
  return (
    <div
      role="note"
      className={cx(
        "flex flex-wrap items-center gap-2 text-sm",
        note.isQuiet ? "text-muted" : "rounded-md bg-warn-soft px-2.5 py-1.5 text-warn",
      )}
    >
      <p className="flex flex-1 basis-56 gap-2">
        <note.icon size={13} aria-hidden className="mt-0.5 shrink-0" />
        <span>
          <strong className="font-medium">{note.title}</strong> {note.advice}
        </span>
      </p>
      {isLast && note.isLimit && (
        <Button size="sm" onClick={showSettings}>
          Change the limits
        </Button>
      )}
    </div>
  );
}
