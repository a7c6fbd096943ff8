import { ArrowDown, EyeOff, RotateCw } from "lucide-react";
import { memo, useDeferredValue } from "react";
import { useStore } from "zustand";
import { Badge, Button, cx, formatCount, formatNumber, Visible } from "@/ui";
import { useInChat } from "./context";
import { Ending } from "./Ending";
import type { Round, TurnEntry } from "./feed";
import { LiveReply } from "./LiveReply";
import { Turn } from "./Turn";
import { sideName } from "./useSetup";
import { useTail } from "./useTail";

/** The rounds that a chat opens with. The earlier ones follow, in the browser's spare time. */
const firstRounds = 8;

export function Transcript() {
  const { feed } = useInChat();
  const rounds = useStore(feed, ({ rounds }) => rounds);
  const runningSides = useStore(feed, ({ live }) => (live?.running ? live.sides.length : 0));
  const isWhole = useDeferredValue(rounds !== undefined, false);
  const last = rounds?.at(-1);
  const { scroller, content, isAway, toEnd } = useTail();
  return (
    <div className="relative min-h-0 flex-1">
      <div ref={scroller} data-scrolls-apps className="absolute inset-0 overflow-y-auto">
        <ol ref={content} aria-label="Messages" className="px-4 py-2">
          {rounds?.slice(isWhole ? 0 : -firstRounds).map((round) => (
            <RoundView
              key={round.prompt.id}
              round={round}
              isLast={round === last}
              runningSides={round === last ? runningSides : 0}
            />
          ))}
        </ol>
      </div>
      {isAway && (
        <Button
          data-clear-of-toasts
          size="sm"
          icon={ArrowDown}
          className="absolute right-5 bottom-2 shadow-float"
          onClick={toEnd}
        >
          Latest
        </Button>
      )}
    </div>
  );
}

interface RoundProps {
  round: Round;
  isLast: boolean;
  runningSides: number;
}

const RoundView = memo(function RoundView({ round: { prompt, turns }, isLast, runningSides }: RoundProps) {
  const compares = runningSides > 1 || turns.some(({ turn }) => turn.side > 0);
  return (
    <li
      className={cx(
        "mx-auto flex flex-col gap-3 py-3 [contain-intrinsic-size:auto_160px]",
        !compares && "max-w-3xl",
        !isLast && "[content-visibility:auto]",
      )}
    >
      <div className="flex flex-col items-start gap-1 rounded-lg bg-hover px-3 py-2">
        {prompt.again && (
          <p className="flex items-center gap-1.5 text-muted text-sm">
            <RotateCw size={12} aria-hidden />
            Asked again. The model does not see the answer above.
          </p>
        )}
        <Visible
          as="p"
          className="max-h-80 w-full overflow-y-auto whitespace-pre-wrap font-medium wrap-anywhere"
          text={prompt.prompt}
        />
        {prompt.isMasked && (
          <p className="flex items-center gap-1.5 text-muted text-sm">
            <EyeOff size={12} aria-hidden />A secret was masked. The model got the text as it is shown here.
          </p>
        )}
      </div>
      <div className={cx(compares && "grid grid-cols-2 divide-x")}>
        {(compares ? [0, 1] : [0]).map((side) => (
          <Answer
            key={side}
            side={side}
            compares={compares}
            turns={turns.filter(({ turn }) => turn.side === side)}
            isLast={isLast}
            isRunning={side < runningSides}
          />
        ))}
      </div>
    </li>
  );
});

interface AnswerProps {
  side: number;
  compares: boolean;
  turns: TurnEntry[];
  isLast: boolean;
  isRunning: boolean;
}

/** All that one side has made of a prompt. */
function Answer({ side, compares, turns, isLast, isRunning }: AnswerProps) {
  const final = turns.at(-1)?.turn;
  const isOpen = isRunning && !final?.end;
  const calls = turns.flatMap(({ turn }) => turn.calls).length;
  const tokens = turns.reduce((sum, { turn }) => sum + turn.usage.input + turn.usage.output, 0);
  return (
    <div data-side={sideName(side)} className="@container flex min-w-0 flex-col gap-2 px-3">
      {compares && (
        <p className="flex items-center gap-2 text-sm">
          <Badge>{sideName(side)}</Badge>
          <Visible className="min-w-0 flex-1 truncate font-medium" text={final?.model} />
          {final?.end && (
            <span className="shrink-0 text-faint tabular-nums">
              {formatCount(calls, "call")} · {formatNumber(tokens)} tokens
            </span>
          )}
        </p>
      )}
      {turns.map((entry) => (
        <Turn key={entry.id} entry={entry} isRecent={isLast} named={!compares} />
      ))}
      {isOpen ? <LiveReply side={side} final={final} /> : <Ending turn={final} isLast={isLast} />}
    </div>
  );
}
