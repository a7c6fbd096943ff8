import { Activity } from "lucide-react";
import type { ReactNode } from "react";
import type { Call, Failure, LoadSummary } from "@/api";
import { useCall } from "@/state/calls";
import { offerLoadAgain, useLoad } from "@/state/load";
import { useServer } from "@/state/servers";
import {
  Button,
  EmptyState,
  FailurePanel,
  formatDuration,
  formatNumber,
  isPending,
  OutcomeIcon,
  OutcomeLabel,
  ProgressBar,
  ShowWireLog,
  shownOutcome,
  toastError,
} from "@/ui";
import { EnvironmentBadge } from "@/widgets/environment-badge";
import { Flaws } from "@/widgets/flaws/Flaws";
import { Distribution } from "./Distribution";
import { Causes, Figures } from "./Figures";
import { OverTime } from "./OverTime";
import { useReport } from "./useReport";

interface LoadPaneProps {
  tabId: string;
  callId: number;
  /** Draws a failure at the auth stage. */
  refusal: (callId: number, failure: Failure, onRetry: () => void) => ReactNode;
  /** Offered when the server left calls unanswered. */
  restart: ReactNode;
}

function wentUnanswered({ summary, failure }: Call, load?: LoadSummary): boolean {
  if (failure) return ["handshake", "discovery", "call"].includes(failure.stage);
  if (summary.outcome === "cancelled" && !load?.calls) return true;
  return Boolean(load?.errors.some(({ outcome, code }) => outcome === "failed" && !code));
}

function Standing({ call: { summary }, load }: { call: Call; load?: LoadSummary }) {
  const picked = useServer(summary.server)?.project?.environment;
  const done =
    load && load.calls < load.planned && `${formatNumber(load.calls)} of ${formatNumber(load.planned)}`;
  return (
    <>
      <div role="status" className="flex shrink-0">
        {summary.outcome === "toolError" ? (
          <span className="flex items-center gap-1.5 font-medium text-warn">
            <OutcomeIcon outcome={summary.outcome} />
            Ended with errors
          </span>
        ) : (
          <OutcomeLabel outcome={shownOutcome(summary)} />
        )}
      </div>
      <EnvironmentBadge name={summary.environment} picked={picked} />
      <span className="flex-1 truncate text-faint text-sm tabular-nums">
        {["Load test", done, load?.durationMs && formatDuration(load.durationMs)].filter(Boolean).join(" · ")}
      </span>
      {isPending(summary.outcome) && load && (
        <ProgressBar fraction={Math.floor((100 * load.calls) / load.planned) / 100} />
      )}
    </>
  );
}

/** A load test, under way or from the history, where a response would be. */
export function LoadPane({ tabId, callId, refusal, restart }: LoadPaneProps) {
  const call = useCall(callId);
  const report = useReport(call);
  if (!call) return null;
  const { failure, summary } = call;
  const load = report?.load;
  const pending = isPending(summary.outcome);
  const offer = !pending && wentUnanswered(call, load) && restart;
  const again = () => {
    if (load) useLoad.setState({ plan: { calls: load.planned, concurrency: load.concurrency } });
    offerLoadAgain(tabId, callId).catch(toastError);
  };
  return (
    <div className="@container flex h-full flex-col">
      <div className="relative flex h-9 shrink-0 items-center gap-2.5 border-b px-4">
        <Standing call={call} load={load} />
        {!pending && (
          <Button size="sm" icon={Activity} onClick={again}>
            Test again
          </Button>
        )}
      </div>
      <Flaws call={call} />
      {report === null && !failure ? (
        <EmptyState action={offer}>
          {pending
            ? "Another Patchbay is running this test. Its summary appears when it ends."
            : "Nothing was measured."}
        </EmptyState>
      ) : (
        <div className="min-h-0 flex-1 overflow-auto p-4">
          <div className="flex max-w-4xl flex-col gap-6">
            {failure?.stage === "auth"
              ? refusal(callId, failure, again)
              : failure && (
                  // The wire log has none of a load test's frames.
                  <ShowWireLog value={undefined}>
                    <FailurePanel failure={failure}>{offer}</FailurePanel>
                  </ShowWireLog>
                )}
            {load && (load.calls > 0 || !failure) && <Figures load={load} />}
            {report && report.load.calls > 0 && <Distribution report={report} />}
            {report && report.plot.timeline.length > 1 && <OverTime report={report} />}
            {load && <Causes load={load} />}
            {!failure && <div className="flex empty:hidden">{offer}</div>}
          </div>
        </div>
      )}
    </div>
  );
}
