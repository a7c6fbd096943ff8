import { ChevronDown, ChevronLeft, ChevronUp } from "lucide-react";
import { useMemo, useRef, useState } from "react";
import { isUnderWay, useCaseRun, useCaseStates } from "@/state/flows";
import { useQuestions } from "@/state/questions";
import { Button, cx, formatNumber, IconButton, repeatable, Tabs, Visible } from "@/ui";
import { Problems } from "@/widgets/line-problems";
import { RunState } from "@/widgets/run-state";
import { CaseList, type CaseRow } from "./CaseList";
import { RunView } from "./RunView";
import type { StepResultProps } from "./StepResult";

/** The file's rows, each with its result unless it has been edited since it ran. */
function useCaseRows({ path, step, run }: StepResultProps): CaseRow[] {
  const states = useCaseStates(path, step.id);
  const waiting = isUnderWay(run);
  return useMemo(() => {
    const ended = new Map(states?.map((state) => [state.id, state]));
    return step.cases.map((row) => {
      const result = ended.get(row.id);
      if (result?.version === row.version) return { ...row, ...result };
      return { ...row, state: waiting ? "pending" : undefined, ms: 0 };
    });
  }, [step.cases, states, waiting]);
}

/** A step's cases as a list, in which a row opens its own result. */
export function StepCases(props: StepResultProps) {
  const { step, run, call } = props;
  const all = useCaseRows(props);
  const [tab, setTab] = useState<"all" | "failed">("all");
  const [openId, setOpenId] = useState<string>();
  const left = useRef<string>(undefined);
  const asking = useQuestions().find(({ callId }) => run?.callIds.includes(callId));

  if (asking) return <div className="min-h-0 flex-1">{call(step, asking.callId)}</div>;

  const failed = all.filter(({ state }) => state === "failed");
  const rows = tab === "failed" ? failed : all;
  const open = all.find(({ id }) => id === openId);
  const outdated = run?.state === "outdated";
  if (open) {
    const close = () => {
      left.current = open.id;
      setOpenId(undefined);
    };
    return <OpenCase {...props} row={open} rows={rows} onOpen={setOpenId} onClose={close} />;
  }
  // The first of a step's own problems only counts its failed cases.
  const problems = run?.problems.slice(failed.length > 0 || run.callIds.length > 0 ? 1 : 0) ?? [];
  return (
    <>
      <Problems className="max-h-[45%] border-b" problems={problems} />
      <Tabs
        label="Cases"
        tabs={[
          { id: "all", label: "Cases", count: all.length },
          { id: "failed", label: "Failed", count: failed.length },
        ]}
        value={tab}
        onChange={setTab}
        trailing={<span className="truncate pr-2 text-faint text-sm tabular-nums">{tally(all)}</span>}
      >
        <CaseList key={tab} rows={rows} outdated={outdated} returnTo={left} onOpen={setOpenId} />
      </Tabs>
    </>
  );
}

const tallied = {
  passed: "passed",
  failed: "failed",
  cancelled: "cancelled",
  skipped: "skipped",
  pending: "to go",
};

function tally(rows: CaseRow[]) {
  const parts = Object.entries(tallied).flatMap(([state, word]) => {
    const count = rows.filter((row) => row.state === state).length;
    return count > 0 ? `${formatNumber(count)} ${word}` : [];
  });
  return parts.join(" · ") || "Not run yet";
}

interface OpenCaseProps extends StepResultProps {
  row: CaseRow;
  /** Those to step through. */
  rows: CaseRow[];
  onOpen: (id: string | undefined) => void;
  onClose: () => void;
}

function OpenCase({ path, step, run, call, row, rows, onOpen, onClose }: OpenCaseProps) {
  const result = useCaseRun(path, step.id, row.id);
  const at = rows.indexOf(row);
  const [previous, next] = [rows[at - 1], rows[at + 1]];
  const hasEnded = row.state !== undefined && row.state !== "pending";
  const unended = row.state && { ...row, state: row.state, callIds: [], problems: [] };
  return (
    <>
      <div className="flex h-9 shrink-0 items-center gap-2 border-b px-2">
        <Button size="sm" variant="ghost" icon={ChevronLeft} className="pl-1" autoFocus onClick={onClose}>
          Cases
        </Button>
        <Visible as="h2" title={row.summary} className="mono truncate font-medium" text={row.id} />
        <span className="flex-1 whitespace-nowrap text-faint text-sm">line {row.line}</span>
        <span className={cx("flex", run?.state === "outdated" && "grayscale")}>
          {row.state && <RunState run={{ state: row.state, ms: 0 }} worded />}
        </span>
        <span className="flex gap-0.5">
          <IconButton
            icon={ChevronUp}
            label="Previous case"
            disabled={!previous}
            {...repeatable}
            onClick={() => onOpen(previous?.id)}
          />
          <IconButton
            icon={ChevronDown}
            label="Next case"
            disabled={!next}
            {...repeatable}
            onClick={() => onOpen(next?.id)}
          />
        </span>
      </div>
      {(result || !hasEnded) && (
        <RunView
          key={row.id}
          run={hasEnded ? result : unended}
          subject="case"
          address={{ path, id: step.id, caseId: row.id }}
          call={(callId) => call(step, callId, row.id)}
        />
      )}
    </>
  );
}
