import { Ban, Check, History, LoaderCircle, Minus, RotateCw, Workflow, X } from "lucide-react";
import type { FuzzFinding, FuzzRun } from "@/api";
import { useAction } from "@/state/actions";
import { saveFindings } from "@/state/findings";
import { retryFindings } from "@/state/fuzz";
import { Button, countsInWords, cx, formatCount, formatDuration, formatNumber } from "@/ui";

const countOf = ({ findings }: FuzzRun, wanted: FuzzFinding["standing"]) =>
  findings.filter(({ standing }) => standing === wanted).length;

/** How much of a run, or of a retry, is done. */
export function progressOf(run: FuzzRun) {
  const waiting = countOf(run, "retrying");
  return waiting > 0 ? 1 - waiting / run.findings.length : run.share;
}

function headline(run: FuzzRun) {
  const { state, failure, findings, calls, counts, cut } = run;
  if (state === "running") {
    const words = countOf(run, "retrying") > 0 ? "Retrying" : "Finding bugs";
    return { icon: LoaderCircle, tone: "text-accent", words };
  }
  if (state === "outdated") return { icon: History, tone: "text-muted", words: "Outdated" };
  if (state === "cancelled") return { icon: Ban, tone: "text-muted", words: "Cancelled" };
  if (failure) return { icon: X, tone: "text-danger", words: "Could not finish" };
  if (state === "failed")
    return { icon: X, tone: "text-danger", words: formatCount(counts.errors + counts.warnings, "bug") };
  if (state === "skipped" || calls === 0)
    return { icon: Minus, tone: "text-muted", words: "Nothing was called" };
  if (findings.length > 0) return { icon: Check, tone: "text-ok", words: "All that were found are gone" };
  if (cut) return { icon: Minus, tone: "text-muted", words: "No bugs so far" };
  return { icon: Check, tone: "text-ok", words: "No bugs found" };
}

function details(run: FuzzRun) {
  const { state, reason, counts, calls, restarts, seed, ms } = run;
  if (reason) return reason;
  if (state === "skipped") return "No tool is marked read-only or allowed.";
  const gone = countOf(run, "gone");
  if (gone > 0 && state === "passed") return "Run again to look for others.";
  const figures = [formatCount(calls, "call"), restarts > 0 && formatCount(restarts, "restart")];
  const ending = state !== "running" && calls > 0 ? [formatDuration(ms), `seed ${seed}`] : [];
  return [countsInWords(counts), ...(gone > 0 ? [`${formatNumber(gone)} gone`] : [...figures, ...ending])]
    .filter(Boolean)
    .join(" · ");
}

interface VerdictProps {
  server: string;
  run: FuzzRun;
  isBusy: boolean;
  whyNoRetry: string;
}

/** How a run stands, and what can be done with all of its findings. */
export function Verdict({ server, run, isBusy, whyNoRetry }: VerdictProps) {
  const { icon: Icon, tone, words } = headline(run);
  const hasFindings = run.findings.length > 0;
  const mayRetry = hasFindings && !isBusy && !whyNoRetry;
  useAction("retryBugs", () => retryFindings(server), mayRetry);
  return (
    <div className="sticky top-0 z-10 flex min-h-9 shrink-0 flex-wrap items-center gap-x-2 gap-y-1 border-b bg-canvas px-4 py-1.5">
      <p role="status" className={cx("flex shrink-0 items-center gap-2 font-medium", tone)}>
        <Icon size={14} aria-hidden className={cx(run.state === "running" && "motion-safe:animate-spin")} />
        {words}
      </p>
      <p className="min-w-36 flex-1 text-faint text-sm tabular-nums">{details(run)}</p>
      {hasFindings && (
        <>
          <Button
            size="sm"
            icon={RotateCw}
            disabled={!mayRetry}
            title="Make each finding's call again"
            onClick={() => retryFindings(server)}
          >
            Retry
          </Button>
          <Button size="sm" icon={Workflow} onClick={() => saveFindings(server, run.findings)}>
            Save all as flows
          </Button>
          {!isBusy && whyNoRetry && (
            <p className="w-full pl-5.5 text-faint text-sm wrap-anywhere">{whyNoRetry}</p>
          )}
        </>
      )}
    </div>
  );
}
