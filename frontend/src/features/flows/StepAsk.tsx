import { useState } from "react";
import type { Flow, FlowCase, FlowStep } from "@/api";
import { editStep } from "@/state/flows";
import { Badge, Button, formatNumber, GrowingText, Visible } from "@/ui";
import { DraftCases } from "./DraftCases";
import { Line, type StepProps, Switch } from "./StepControl";
import { useTypedText } from "./useTyped";

const casesAtOnce = 20;

/** What a model is asked: the step's prompt, and those of its cases. */
export function StepAsk({ flow, step }: { flow: Flow; step: FlowStep }) {
  const { path } = flow;
  const { field, write } = useTypedText(path, step, "ask");
  const [shown, setShown] = useState(casesAtOnce);
  const hidden = step.cases.length - shown;
  return (
    <section aria-label="Prompts" className="flex flex-col gap-1">
      <div className="flex flex-wrap items-center gap-x-2">
        <h3 className="flex-1 font-medium text-faint text-sm">Prompt</h3>
        {step.settings.writtenBy && <ModelWritten path={path} step={step} />}
        <DraftCases flow={flow} step={step} />
      </div>
      <GrowingText aria-label="Prompt" placeholder="Each case has its own" {...field} onEnter={write} />
      <ul aria-label="Cases of the eval" className="mt-2 flex flex-col gap-3 empty:hidden">
        {step.cases.slice(0, shown).map((row) => (
          <Case key={row.id} path={path} step={step} row={row} />
        ))}
      </ul>
      {hidden > 0 && (
        <Button size="sm" className="mt-2 self-start" onClick={() => setShown(shown + casesAtOnce)}>
          Show more of the other {formatNumber(hidden)}
        </Button>
      )}
    </section>
  );
}

function Case({ path, step, row }: StepProps & { row: FlowCase }) {
  const { field, write } = useTypedText(path, step, `ask of ${row.id}`);
  return (
    <li className="flex flex-col gap-1">
      <div className="flex flex-wrap items-center gap-x-2">
        <Visible title={row.id} className="mono min-w-28 flex-1 truncate font-medium" text={row.id} />
        {row.writtenBy && <ModelWritten path={path} step={step} caseId={row.id} />}
      </div>
      <GrowingText
        aria-label={`Prompt of ${row.id}`}
        placeholder="The step's prompt"
        {...field}
        onEnter={write}
      />
      <Visible
        as="p"
        className="mono whitespace-pre-wrap text-faint wrap-anywhere empty:hidden"
        text={row.expect?.join("\n")}
      />
    </li>
  );
}

function ModelWritten({ path, step, caseId }: StepProps & { caseId?: string }) {
  const unmark = () =>
    editStep(path, step.key, () => ({ op: "adjust", case: caseId, key: "writtenBy", value: "" }));
  return (
    <>
      <Badge title="A prompt written from a description tends to suit it. Reword it as your users would.">
        model-written
      </Badge>
      <Button size="sm" variant="ghost" title="Remove the mark" onClick={unmark}>
        Unmark
      </Button>
    </>
  );
}

/** How often a model is asked, and what it may do. */
export function StepTrials(at: StepProps) {
  return (
    <section aria-label="Trials" className="flex flex-col gap-1">
      <h3 className="font-medium text-faint text-sm">Trials</h3>
      <div className="grid grid-cols-[5.5rem_minmax(0,1fr)] gap-x-2 gap-y-1">
        <Line {...at} setting="trials" hint="1" />
        <Line {...at} setting="pass" hint="Share that must hold, such as 0.8" />
        <Switch {...at} setting="firstChoice" label="Judge the first reply only" />
        <Line {...at} setting="allow" hint="Tools that may write, such as add_*" />
        <Line {...at} setting="tools" hint="Those shown to it; all by default" />
        <Line {...at} setting="turns" hint="10" />
        <Line {...at} setting="system" hint="Text before the instructions" />
      </div>
    </section>
  );
}
