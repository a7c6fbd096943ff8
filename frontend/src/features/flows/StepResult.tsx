import type { ReactNode } from "react";
import type { FlowStep, StepRun } from "@/api";
import { whyOutdated } from "@/widgets/run-state";
import { RunView } from "./RunView";
import { StepCases } from "./StepCases";

/** Draws a recorded call of a step, or of one of its cases, with its open questions. */
export type CallSlot = (step: FlowStep, callId: number, caseId?: string) => ReactNode;

export interface StepResultProps {
  path: string;
  step: FlowStep;
  run?: StepRun;
  call: CallSlot;
}

export function StepResult(props: StepResultProps) {
  const { path, step, run, call } = props;
  return (
    <section aria-label="Response" className="flex h-full flex-col">
      {run?.state === "outdated" && (
        <p className="shrink-0 border-b px-4 py-1.5 text-muted text-sm">{whyOutdated}</p>
      )}
      {step.cases.length > 0 ? (
        <StepCases {...props} />
      ) : (
        <RunView
          run={run}
          subject="step"
          address={{ path, id: step.id }}
          call={(callId) => call(step, callId)}
        />
      )}
    </section>
  );
}
