import { Grid3x3 } from "lucide-react";
import { useState } from "react";
import type { Flow, FlowRun } from "@/api";
import { isUnderWay } from "@/state/flows";
import { Badge, Button, cx } from "@/ui";
import { RecordMenu } from "./Asking";
import { DraftCases } from "./DraftCases";
import { Totals } from "./EvalParts";
import { EvalReport } from "./EvalReport";

/** How a flow's evals went taken together, and what can be done for all of them. */
export function EvalBar({ flow, run }: { flow: Flow; run?: FlowRun }) {
  const [open, setOpen] = useState(false);
  const { evals, recorded } = run ?? {};
  const outdated = run?.state === "outdated";
  if (open && !evals) setOpen(false);
  return (
    <section aria-label="Evals" className="flex h-9 shrink-0 items-center gap-1 border-b bg-panel pr-3 pl-4">
      <p
        title={run?.reason}
        className={cx("min-w-0 flex-1 truncate text-faint text-sm", outdated && "line-through")}
      >
        {evals ? (
          <Totals {...evals} />
        ) : isUnderWay(run) ? (
          "Running…"
        ) : (
          "Evals replay their recorded turns, unless you choose a model."
        )}
      </p>
      {!outdated && recorded && recorded.worse.length > 0 && (
        <Badge tone="danger">{recorded.worse.length} worse</Badge>
      )}
      {!outdated && recorded && recorded.better.length > 0 && (
        <Badge tone="ok">{recorded.better.length} better</Badge>
      )}
      {evals && (
        <Button size="sm" variant="ghost" icon={Grid3x3} onClick={() => setOpen(true)}>
          Report
        </Button>
      )}
      <DraftCases flow={flow} />
      <RecordMenu ghost path={flow.path} label="Record" />
      {open && run && evals && <EvalReport run={run} summary={evals} onClose={() => setOpen(false)} />}
    </section>
  );
}
