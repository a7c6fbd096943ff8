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
  outdated: { word: "Edited since the run", icon: History, style: "text-faint" },
};

/** How a flow or a step went, and how long it took. */
export function RunState({ run, worded }: { run: Pick<FlowRun, "state" | "ms">; worded?: boolean }) {
  const { word, icon: Icon, style } = looks[run.state];
  const ended = run.state === "passed" || run.state === "failed";
  return (
    <span title={word} className={cx("inline-flex shrink-0 items-center gap-1", style)}>
      <Icon size={14} aria-hidden className={cx(run.state === "running" && "motion-safe:animate-spin")} />
      <span className={worded ? "mr-1 font-medium" : "sr-only"}>{word}</span>
      {ended && run.ms > 0 && (
        <span className="text-faint text-sm tabular-nums">{formatDuration(run.ms)}</span>
      )}
    </span>
  );
}
