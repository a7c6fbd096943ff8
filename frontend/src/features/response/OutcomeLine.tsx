import { KeyRound } from "lucide-react";
import { useEffect, useState } from "react";
import { api, type Call } from "@/api";
import { pastCalls, useLive } from "@/state/live";
import { useServer } from "@/state/servers";
import {
  Badge,
  formatCallTime,
  formatCount,
  formatDuration,
  formatSize,
  isPending,
  OutcomeLabel,
  ProgressBar,
  shownOutcome,
  Visible,
} from "@/ui";
import { EnvironmentBadge } from "@/widgets/environment-badge";

function Elapsed({ since }: { since: number }) {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), 100);
    return () => clearInterval(timer);
  }, []);
  const ms = Math.max(0, now - since);
  return <span aria-hidden>{ms < 1000 ? `${(ms / 1000).toFixed(1)} s` : formatDuration(ms)}</span>;
}

/** Asked for once the result has been drawn, which therefore never waits for it. */
function TokenEstimate({ callId }: { callId: number }) {
  const [drawn, setDrawn] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setDrawn(true), 100);
    return () => clearTimeout(timer);
  }, []);
  const { data } = useLive(api.ResultCost, drawn ? [callId] : null, pastCalls);
  if (!data) return null;
  const media = data.uncounted > 0;
  return (
    <span
      aria-live="off"
      title={`An estimate of the context that this result takes${media ? ", without its images, sounds and files" : ""}`}
    >
      {` · est. ${formatCount(data.tokens, "token")}${media ? " + media" : ""}`}
    </span>
  );
}

export function OutcomeLine({ call: { summary, progress, task, failure, result } }: { call: Call }) {
  const picked = useServer(summary.server)?.project?.environment;
  const pending = isPending(summary.outcome);
  const steps =
    progress && (progress.total ? `${progress.progress} of ${progress.total}` : `${progress.progress}`);
  const message = task?.message || progress?.message;
  const details = pending ? [steps, message] : [summary.size > 0 && formatSize(summary.size)];
  const detail = details
    .filter(Boolean)
    .map((text) => ` · ${text}`)
    .join("");
  return (
    <>
      <div role="status" className="flex items-center gap-2.5">
        {failure?.stage === "auth" ? (
          <span className="inline-flex shrink-0 items-center gap-1.5 font-medium text-accent">
            <KeyRound size={14} aria-hidden />
            Not authorized
          </span>
        ) : (
          <OutcomeLabel outcome={shownOutcome(summary)} />
        )}
        <EnvironmentBadge name={summary.environment} picked={picked} />
        {pending && task && (
          <Badge tone="accent" title={`Task ${task.id}`}>
            Task: {task.status.slice(0, 40).replaceAll("_", " ")}
          </Badge>
        )}
        <span title={pending ? message : undefined} className="truncate text-faint text-sm tabular-nums">
          {pending ? <Elapsed since={summary.startedAt} /> : formatCallTime(summary.durationMs)}
          <Visible text={detail} />
          {result && !pending && <TokenEstimate key={summary.id} callId={summary.id} />}
        </span>
      </div>
      {pending && <ProgressBar fraction={progress?.total ? progress.progress / progress.total : undefined} />}
    </>
  );
}
