import { memo } from "react";
import { formatCount, formatDuration, formatNumber, Visible } from "@/ui";
import { CallRow } from "./CallRow";
import { useInChat } from "./context";
import type { TurnEntry } from "./feed";
import { ModelText, Reasoning } from "./ModelText";

interface TurnProps {
  entry: TurnEntry;
  /** It answers the last prompt. */
  isRecent: boolean;
  /** It has to say which model it is from. */
  named: boolean;
}

/** One reply of a model: its words, its calls, and what it took. */
export const Turn = memo(function Turn({ entry: { id, turn }, isRecent, named }: TurnProps) {
  const { showExchange } = useInChat();
  const { usage, ms, firstMs, retries } = turn;
  const about = usage.isEstimated ? "~" : "";
  const facts = [
    usage.input + usage.output > 0 &&
      `${about}${formatNumber(usage.input)} in, ${about}${formatNumber(usage.output)} out`,
    formatDuration(ms),
    retries > 0 && formatCount(retries + 1, "attempt"),
  ];
  const detail = [
    usage.isEstimated
      ? "Tokens, estimated: the provider gave no count."
      : "Tokens, as the provider counted them.",
    firstMs > 0 && `The first came after ${formatDuration(firstMs)}.`,
  ];
  return (
    <div className="flex flex-col gap-1.5">
      <Reasoning text={turn.reasoning} />
      <ModelText text={turn.text} />
      {turn.calls.map((call, at) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: a turn's calls never move.
        <CallRow key={at} call={call} turnId={id} at={at} isRecent={isRecent} />
      ))}
      {turn.hasExchange && (
        <p className="flex flex-wrap items-center gap-x-2.5 text-faint text-xs tabular-nums">
          {named && <Visible className="max-w-48 truncate" text={turn.model} />}
          <span title={detail.filter(Boolean).join(" ")}>{facts.filter(Boolean).join(" · ")}</span>
          <button
            type="button"
            onClick={() => showExchange(id)}
            className="rounded underline decoration-line-strong underline-offset-2 hover:text-ink"
          >
            Request and reply
          </button>
        </p>
      )}
    </div>
  );
});
