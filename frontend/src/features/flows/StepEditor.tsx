import { ArrowLeft, ArrowRight, Trash2, X } from "lucide-react";
import { useEffect } from "react";
import type { Flow, FlowStep } from "@/api";
import { connectPeer } from "@/state/flowRuns";
import { moveStep, selectStep } from "@/state/flows";
import { Button, IconButton, repeatable, sentenceCase, useSubmit, Visible } from "@/ui";
import { removeStep, writeLeftArguments, writeOnSwitching } from "./drafts";
import { StepAnswers } from "./StepAnswers";
import { StepArguments } from "./StepArguments";
import { StepAsk, StepTrials } from "./StepAsk";
import { StepChecks } from "./StepChecks";
import { StepControl, StepUri } from "./StepControl";
import { type Listings, labelOf, lackOf } from "./useTools";

export function StepEditor({ flow, step, listings }: { flow: Flow; step: FlowStep; listings: Listings }) {
  const { path, steps } = flow;
  const at = steps.indexOf(step);
  const label = labelOf(step, listings);
  const lack = lackOf(step, listings);
  const takesArguments =
    step.action !== "ask" && (step.action !== "resource" || step.variables || step.args !== "{}");
  useEffect(() => {
    // WebKit does not tell a field that it is left when another program takes the keyboard.
    window.addEventListener("blur", writeOnSwitching);
    return () => {
      window.removeEventListener("blur", writeOnSwitching);
      void writeLeftArguments();
    };
  }, []);
  return (
    <section aria-label="Step" className="flex h-full flex-col">
      <div className="@container flex h-9 shrink-0 items-center gap-0.5 border-b pr-2 pl-4">
        <Visible as="h2" title={step.name} className="truncate font-medium @max-2xs:flex-1" text={label} />
        <span className="flex-1 px-1.5 pt-px whitespace-nowrap text-faint text-sm @max-2xs:hidden">
          line {step.line}
        </span>
        <IconButton
          icon={ArrowLeft}
          label="Move earlier"
          disabled={at === 0}
          {...repeatable}
          onClick={() => moveStep(path, step.key, -1)}
        />
        <IconButton
          icon={ArrowRight}
          label="Move later"
          disabled={at === steps.length - 1}
          {...repeatable}
          onClick={() => moveStep(path, step.key, 1)}
        />
        <IconButton icon={Trash2} label="Remove the step" onClick={() => removeStep(path, step)} />
        <IconButton icon={X} label="Close the step" onClick={() => selectStep(path, undefined)} />
      </div>
      <div className="flex min-h-0 flex-1 flex-col gap-4 overflow-y-auto px-4 pt-3 pb-6">
        {lack === "tools not listed" && <Unlisted flow={flow} step={step} />}
        {lack === "unknown tool" && (
          <p className="rounded-md bg-warn-soft px-3 py-2 wrap-anywhere">
            {step.server} lists no tool called <Visible className="mono" text={step.name} />. The step is kept
            as it is written.
          </p>
        )}
        {step.action === "resource" && <StepUri path={path} step={step} />}
        {takesArguments && <StepArguments path={path} step={step} />}
        {step.action === "ask" && <StepAsk flow={flow} step={step} />}
        <StepChecks path={path} step={step} />
        {step.action === "ask" && <StepTrials path={path} step={step} />}
        <StepAnswers path={path} step={step} />
        <StepControl path={path} step={step} />
      </div>
    </section>
  );
}

function Unlisted({ flow, step }: { flow: Flow; step: FlowStep }) {
  const { submit: connect, refusal } = useSubmit(() => connectPeer(flow, step.peer));
  return (
    <div className="flex items-center gap-3 rounded-md border bg-panel px-3 py-2">
      <p className={`min-w-0 flex-1 text-muted wrap-anywhere ${sentenceCase(refusal)}`}>
        {refusal || `The tools of ${step.server || "its server"} are not listed yet.`}
      </p>
      <Button size="sm" onClick={connect}>
        Connect
      </Button>
    </div>
  );
}
