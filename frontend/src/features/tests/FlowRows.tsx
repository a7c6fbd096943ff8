import { memo, useState } from "react";
import type { FlowTest, StepRun } from "@/api";
import { heldOf, needsRecording } from "@/state/evals";
import { openFlow } from "@/state/flows";
import { Button, FailurePanel, formatCount, formatNumber } from "@/ui";
import { Problems } from "@/widgets/line-problems";
import { Details, Row } from "./rows";

type StepTest = FlowTest["steps"][number];

/** A row that has failed is open, until the user says otherwise. */
function useFold(failed: boolean) {
  const [chosen, setChosen] = useState<boolean>();
  const open = chosen ?? failed;
  return { open, toggle: () => setChosen(!open) };
}

function aboutFlow({ state, reason, steps }: FlowTest) {
  if (state === "outdated") return reason;
  const cases = steps.reduce((sum, step) => sum + step.cases, 0);
  return [steps.length > 0 && formatCount(steps.length, "step"), cases > 0 && formatCount(cases, "case")]
    .filter(Boolean)
    .join(" · ");
}

export const FlowRows = memo(function FlowRows({ flow }: { flow: FlowTest }) {
  const { path, name, state, ms, problems, steps } = flow;
  const fold = useFold(state === "failed");
  const failure = steps.find(({ report }) => report.state === "failed");
  return (
    <li>
      <Row
        state={state}
        name={name}
        ms={ms}
        about={aboutFlow(flow)}
        title="Open the flow"
        onOpen={() => openFlow(path, failure?.report.id)}
        fold={steps.length > 0 ? fold : undefined}
      />
      {state === "failed" && problems.length > 0 && (
        <Details>
          <Problems problems={problems} className="rounded-md" />
        </Details>
      )}
      {fold.open && (
        <ul>
          {steps.map((step) => (
            <StepRows key={step.report.id} path={path} step={step} />
          ))}
        </ul>
      )}
    </li>
  );
});

function StepRows({ path, step: { report, cases, passed, failed } }: { path: string; step: StepTest }) {
  const fold = useFold(report.state === "failed");
  const rows = report.cases ?? [];
  const open = () => openFlow(path, report.id);
  const trials = report.evals?.flatMap(({ score }) => (score.ran > 0 ? heldOf(score) : [])).join(" · ") ?? "";
  const tally =
    failed > 0 ? `${formatNumber(failed)} of` : passed < cases ? `${formatNumber(passed)} of` : "";
  return (
    <li>
      <Row
        depth={1}
        state={report.state}
        name={report.id}
        ms={report.ms}
        about={
          cases > 0
            ? `${tally} ${formatCount(cases, "case")} ${failed > 0 ? "failed" : "passed"}`.trim()
            : trials
        }
        title="Open the step"
        onOpen={open}
        fold={rows.length > 0 ? fold : undefined}
      />
      {/* The first of its own problems only counts its failed cases. */}
      <Why
        depth={1}
        onOpen={open}
        report={failed > 0 ? { ...report, failure: undefined, problems: report.problems.slice(1) } : report}
      />
      {fold.open && (
        <ul>
          {rows.map((row) => (
            <li key={row.id}>
              <Row
                depth={2}
                state={report.state === "outdated" ? "outdated" : row.state}
                name={row.id}
                ms={row.ms}
                title="Open the step"
                onOpen={open}
              />
              {report.state !== "outdated" && <Why depth={2} report={row} onOpen={open} />}
            </li>
          ))}
          {cases > rows.length && (
            <li className="pb-1 pl-18.5">
              <button type="button" onClick={open} className="rounded text-accent text-sm hover:underline">
                Show all {formatCount(cases, "case")} in the flow
              </button>
            </li>
          )}
        </ul>
      )}
    </li>
  );
}

function Why({ depth, report, onOpen }: { depth: 1 | 2; report: StepRun; onOpen: () => void }) {
  const { state, problems, failure, evals } = report;
  if (state !== "failed" || (!failure && problems.length === 0)) return null;
  return (
    <Details depth={depth}>
      {failure ? <FailurePanel failure={failure} /> : <Problems problems={problems} className="rounded-md" />}
      {evals?.some(needsRecording) && (
        <Button size="sm" className="self-start" onClick={onOpen}>
          Open the flow to record
        </Button>
      )}
    </Details>
  );
}
