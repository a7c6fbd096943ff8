import { Play } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { FlowStep, StepRun } from "@/api";
import { actions } from "@/state/actions";
import { EmptyState, FailurePanel, Options, Select, Visible } from "@/ui";
import { Problems } from "./Problems";
import { RunState, whyOutdated } from "./RunState";

/** Draws a recorded call of a step, with its open questions. */
export type CallSlot = (step: FlowStep, callId: number) => ReactNode;

const vacancies: Partial<Record<StepRun["state"], string>> = {
  pending: "This step is waiting for its turn.",
  skipped: "The last run skipped this step.",
};

export function StepResult({ step, run, call }: { step: FlowStep; run?: StepRun; call: CallSlot }) {
  const [chosen, setChosen] = useState(0);
  const calls = run?.callIds ?? [];
  const callId = calls.includes(chosen) ? chosen : calls.at(-1);
  return (
    <section aria-label="Response" className="flex h-full flex-col">
      {run?.state === "outdated" && (
        <p className="shrink-0 border-b px-4 py-1.5 text-muted text-sm">{whyOutdated}</p>
      )}
      <Problems className="max-h-[45%] border-b" problems={run?.problems ?? []} />
      {calls.length > 1 && (
        <Select
          aria-label="Call"
          className="mx-2 mt-2 w-40"
          value={callId}
          onChange={(value) => setChosen(Number(value))}
        >
          <Options entries={calls.map((id, at) => [id, `Call ${at + 1} of ${calls.length}`])} />
        </Select>
      )}
      <div className="min-h-0 flex-1">{callId ? call(step, callId) : <Unrecorded run={run} />}</div>
    </section>
  );
}

/** A step that history has no call for: it has not run, or it is a local one. */
function Unrecorded({ run }: { run?: StepRun }) {
  if (!run)
    return (
      <EmptyState icon={Play} keys={actions.run.keys}>
        Run the flow to see this step's response here.
      </EmptyState>
    );
  if (vacancies[run.state]) return <EmptyState>{vacancies[run.state]}</EmptyState>;
  return (
    <div className="flex h-full flex-col gap-3 overflow-auto px-4 py-2">
      {run.state !== "outdated" && <RunState run={run} worded />}
      {run.failure && <FailurePanel failure={run.failure} />}
      <Visible as="pre" className="mono whitespace-pre-wrap wrap-anywhere" text={run.output} />
    </div>
  );
}
