import { Ban, Check, CircleDashed, History, LoaderCircle, Minus, X } from "lucide-react";
import type { FlowRun } from "@/api";
import { cx, formatDuration } from "@/ui";

const looks = {
  pending: { word: "Waiting", icon: CircleDashed, style: "text-faint" },
  running: { word: "Running", icon: LoaderCircle, style: "text-accent" },
  passed: { word: "Passed", icon: Check, style: "text-ok" },
  failed: { word: "Failed", icon: X, style: "text-danger" },
  cancelled: { word: "Cancelled", icon: Ban, style: "text-muted" },
  skipped: { word: "Skipped", icon: Minus, style: "text-faint" },
  outdated: { word: "Outdated", icon: History, style: "text-faint" },
};

/** True of every outdated result. Only a whole flow's has a reason of its own. */
export const whyOutdated = "This result may not hold for the flow and its servers as they are now.";

/** How a flow or a step went, and how long it took. */
export function RunState({
  run,
  worded,
}: {
  run: Pick<FlowRun, "state" | "ms" | "reason">;
  worded?: boolean;
}) {
  const { word, icon: Icon, style } = looks[run.state];
  const ended = run.state === "passed" || run.state === "failed";
  const title = run.state === "outdated" ? `${word}. ${run.reason ?? whyOutdated}` : word;
  return (
    <span title={title} className={cx("inline-flex shrink-0 items-center gap-1", style)}>
      <Icon size={14} aria-hidden className={cx(run.state === "running" && "motion-safe:animate-spin")} />
      <span className={worded ? "mr-1 font-medium" : "sr-only"}>{word}</span>
      {ended && run.ms > 0 && (
        <span className="text-faint text-sm tabular-nums">{formatDuration(run.ms)}</span>
      )}
    </span>
  );
}
