import { Play } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { StepRun } from "@/api";
import { actions } from "@/state/actions";
import type { StepAddress } from "@/state/saved";
import { EmptyState, FailurePanel, Options, Select, Visible } from "@/ui";
import { Problems } from "@/widgets/line-problems";
import { RunState } from "@/widgets/run-state";
import { EvalResult } from "./EvalResult";

interface RunViewProps {
  run?: StepRun;
  subject: "step" | "case";
  address: StepAddress;
  call: (callId: number) => ReactNode;
}

/** How a step or one of its cases went: its problems above its calls. */
export function RunView({ run, subject, address, call }: RunViewProps) {
  const [chosen, setChosen] = useState(0);
  const calls = run?.callIds ?? [];
  const callId = calls.includes(chosen) ? chosen : calls.at(-1);
  // While it runs, its call is shown, which may have a question.
  if (run?.evals && run.state !== "running") return <EvalResult run={run} address={address} />;
  return (
    <>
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
      <div className="min-h-0 flex-1">
        {callId ? call(callId) : <Unrecorded run={run} subject={subject} />}
      </div>
    </>
  );
}

/** A step that history has no call for: it has not run, or it is a local one. */
function Unrecorded({ run, subject }: Pick<RunViewProps, "run" | "subject">) {
  if (!run)
    return (
      <EmptyState icon={Play} keys={actions.run.keys}>
        Run the flow to see this {subject}'s response here.
      </EmptyState>
    );
  if (run.state === "pending") return <EmptyState>This {subject} is waiting for its turn.</EmptyState>;
  if (run.state === "skipped") return <EmptyState>The last run skipped this {subject}.</EmptyState>;
  return (
    <div className="flex h-full flex-col gap-3 overflow-auto px-4 py-2">
      {run.state !== "outdated" && <RunState run={run} worded />}
      {run.failure && <FailurePanel failure={run.failure} />}
      <Visible as="pre" className="mono whitespace-pre-wrap wrap-anywhere" text={run.output} />
    </div>
  );
}
