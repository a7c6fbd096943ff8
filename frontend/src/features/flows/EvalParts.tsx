import { api, type EvalChange, type Score } from "@/api";
import { heldOf } from "@/state/evals";
import { useLive } from "@/state/live";
import { formatCount, formatNumber, sentenceCase, Visible } from "@/ui";
import { DiffSide } from "@/widgets/diff-view/DiffSide";

const percent = (share: number) => Math.round(share * 100);

/** A pass rate with its interval, and what it took. */
export function Totals({ score, tokens, calls }: { score: Score; tokens: number; calls: number }) {
  return (
    <span className="text-muted text-sm tabular-nums">
      <span className="font-semibold text-ink">{percent(score.rate)}%</span> · {heldOf(score)} ·{" "}
      <span title="Wilson's interval, at 95%. It is wide after few trials.">
        interval {percent(score.low)}–{percent(score.high)}%
      </span>{" "}
      · {formatNumber(tokens)} tokens · {formatCount(calls, "call")}
    </span>
  );
}

const mostChanges = 30;

/** How what a model is given has changed. */
export function Changes({ changes }: { changes: EvalChange[] }) {
  return (
    <ul className="flex flex-col gap-2 empty:hidden">
      {changes.slice(0, mostChanges).map((change) => (
        <Change key={JSON.stringify(change)} {...change} />
      ))}
      {changes.length > mostChanges && (
        <li className="text-faint">And {changes.length - mostChanges} more.</li>
      )}
    </ul>
  );
}

function Change({ what, before = "", after = "" }: EvalChange) {
  const sides = useLive(api.ChangeExcerpts, [before, after], { topic: [] }).data;
  return (
    <li className="flex flex-col gap-0.5">
      <Visible as="p" className={`wrap-anywhere ${sentenceCase(what)}`} text={what} />
      {sides && before && <DiffSide whole side="before" className="mono" excerpt={sides.before} />}
      {sides && after && <DiffSide whole side="after" className="mono" excerpt={sides.after} />}
    </li>
  );
}
