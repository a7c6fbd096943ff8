import { ArrowLeftRight, Layers } from "lucide-react";
import { useDiff, useSummary } from "@/state/diffs";
import { compareCalls, useReplays } from "@/state/replay";
import {
  Badge,
  Button,
  Dialog,
  formatCallTime,
  formatCount,
  formatDay,
  formatTime,
  OutcomeIcon,
  shownOutcome,
  Visible,
} from "@/ui";
import { DiffView } from "@/widgets/diff-view/DiffView";

function Heading({ id }: { id: number }) {
  const call = useSummary(id);
  if (!call) return <div className="h-10" />;
  const name = call.name || call.method;
  return (
    <div className="h-10 min-w-0">
      <div className="flex items-center gap-1.5">
        <OutcomeIcon outcome={shownOutcome(call)} />
        <Visible title={name} className="truncate font-medium" text={name} />
        {call.environment && (
          <Badge tone="accent" icon={Layers}>
            {call.environment}
          </Badge>
        )}
      </div>
      <div title={call.server} className="truncate text-faint text-sm tabular-nums">
        {formatDay(call.startedAt)} {formatTime(call.startedAt, "seconds")} ·{" "}
        {formatCallTime(call.durationMs)} · {call.server}
      </div>
    </div>
  );
}

export function CompareDialog({ before, after }: { before: number; after: number }) {
  const { total, error, waiting, readers } = useDiff(before, after);
  return (
    <Dialog title="Compare calls" widest onClose={() => useReplays.setState({ comparing: undefined })}>
      <div className="grid shrink-0 grid-cols-2 gap-5 border-b px-5 pb-2.5">
        <Heading id={before} />
        <Heading id={after} />
      </div>
      {waiting ? (
        <p className="py-12 text-center text-muted">They are compared as soon as both have ended.</p>
      ) : total === 0 ? (
        <p className="py-12 text-center text-muted">The arguments and results are the same.</p>
      ) : (
        <DiffView key={`${before} ${after}`} {...readers} />
      )}
      <div className="-mt-px flex shrink-0 items-center justify-between border-t py-2 pr-3 pl-5">
        <span role="status" className="text-faint text-sm">
          {total !== undefined ? formatCount(total, "difference") : !error && !waiting && "Comparing…"}
        </span>
        <Button variant="ghost" size="sm" icon={ArrowLeftRight} onClick={() => compareCalls(after, before)}>
          Swap sides
        </Button>
      </div>
    </Dialog>
  );
}
