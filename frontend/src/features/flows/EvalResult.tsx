import { CircleCheck, CircleX, SquareArrowOutUpRight } from "lucide-react";
import { useState } from "react";
import type { EvalRun, FlowEdit, StepRun, Trial } from "@/api";
import { needsRecording, openCall } from "@/state/evals";
import { editFlow } from "@/state/flows";
import type { StepAddress } from "@/state/saved";
import { Badge, Button, cx, FailurePanel, formatCount, formatNumber, toast, Visible } from "@/ui";
import { CallChips } from "@/widgets/call-chips";
import { Problems } from "@/widgets/line-problems";
import { RecordMenu } from "./Asking";
import { Changes, Totals } from "./EvalParts";

const trialsAtOnce = 20;

/** How a step or a case that asks a model went. */
export function EvalResult({ run, address }: { run: StepRun; address: StepAddress }) {
  const evals = run.evals ?? [];
  // The notice says the same, and has the button.
  const problems = evals.some(needsRecording) ? [] : run.problems;
  return (
    <div className="min-h-0 flex-1 overflow-y-auto">
      {run.failure ? (
        <div className="border-b px-4 py-2">
          <FailurePanel failure={run.failure} />
        </div>
      ) : (
        <Problems className="max-h-32 border-b" problems={problems} />
      )}
      {evals.map((one, at) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: two items may give one prompt
        <Prompt key={at} result={one} address={address} named={evals.length > 1 || Boolean(address.caseId)} />
      ))}
    </div>
  );
}

function Prompt({ result, address, named }: { result: EvalRun; address: StepAddress; named: boolean }) {
  const { trials, goal, stale, model } = result;
  const [shown, setShown] = useState(trialsAtOnce);
  const expect = async (edit: FlowEdit) => {
    const added = await editFlow(address.path, { ...edit, step: address.id, case: address.caseId });
    if (added !== undefined)
      toast(address.caseId ? `Expectation added to the case ${address.caseId}` : "Expectation added");
  };
  return (
    <section aria-label="Eval">
      {named && <Visible as="p" className="px-4 pt-2 font-medium wrap-anywhere" text={result.prompt} />}
      {needsRecording(result) && (
        <div role="alert" className="m-3 flex flex-col gap-2 rounded-md border bg-panel px-3 py-2">
          <div className="flex flex-wrap items-center justify-between gap-2">
            <p className="font-medium text-warn">
              {stale ? "The recorded turns are stale" : "No turns are recorded for this eval"}
            </p>
            <RecordMenu path={address.path} label={stale ? "Record again" : "Record"} />
          </div>
          <Changes changes={stale ?? []} />
        </div>
      )}
      {trials.length > 0 && (
        <div className="flex flex-col px-4 py-2">
          <Totals {...result} />
          <Visible
            className="text-faint text-sm wrap-anywhere"
            text={`${goal.needed} of ${goal.trials} must hold · ${trials.every(({ replayed }) => replayed) ? "recorded turns of" : "answered by"} ${model}`}
          />
        </div>
      )}
      <ol aria-label="Trials">
        {trials.slice(0, shown).map((trial, at) => (
          // biome-ignore lint/suspicious/noArrayIndexKey: a trial is known by its place
          <TrialRow key={at} number={at + 1} trial={trial} onExpect={expect} />
        ))}
      </ol>
      {trials.length > shown && (
        <Button size="sm" className="mx-4 my-2" onClick={() => setShown(shown * 3)}>
          Show more of the other {formatNumber(trials.length - shown)}
        </Button>
      )}
    </section>
  );
}

const outcomes: Record<string, string> = {
  toolError: "Tool error",
  rpcError: "Protocol error",
  notAllowed: "Not allowed",
  unknownTool: "Unknown tool",
  badArguments: "Bad arguments",
  notRun: "Not run",
};

function TrialRow({
  number,
  trial,
  onExpect,
}: {
  number: number;
  trial: Trial;
  onExpect: (edit: FlowEdit) => void;
}) {
  const { held, calls, problems, text, turns, tokens } = trial;
  const Icon = held ? CircleCheck : CircleX;
  return (
    <li className="flex flex-col gap-1 border-t px-4 py-2">
      <p className="flex items-center gap-1.5 text-sm">
        <Icon size={14} aria-hidden className={cx("shrink-0", held ? "text-ok" : "text-danger")} />
        <span className="flex-1 font-medium">
          Trial {number} {held ? "held" : "failed"}
        </span>
        <span className="text-faint tabular-nums">
          {formatCount(turns, "turn")} · {formatNumber(tokens)} tokens
        </span>
      </p>
      {calls.map(({ tool, args, outcome, callId }, place) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: a call is known by its place
        <div key={place} className="flex items-start gap-1.5 pl-5">
          <CallChips
            tool={tool}
            args={args}
            onExpect={(key) => onExpect({ op: "expectCall", key, call: { place, tool, arguments: args } })}
          />
          {outcome !== "ok" && (
            <Badge tone={outcome === "notRun" ? "neutral" : "warn"}>{outcomes[outcome] ?? outcome}</Badge>
          )}
          {callId && (
            <Button
              size="sm"
              variant="ghost"
              icon={SquareArrowOutUpRight}
              className="-my-0.5 -mr-2"
              title="Open this call of the history"
              onClick={() => openCall(callId)}
            >
              Open
            </Button>
          )}
        </div>
      ))}
      {calls.length === 0 && <p className="pl-5 text-faint text-sm">No tool was called.</p>}
      {text && (
        <Visible
          as="p"
          title={text.slice(0, 2000)}
          className="line-clamp-2 pl-5 text-muted text-sm wrap-anywhere"
          text={text.slice(0, 600)}
        />
      )}
      {problems && (
        <Visible
          as="p"
          className="mono pl-5 whitespace-pre-wrap text-danger wrap-anywhere"
          text={problems.join("\n")}
        />
      )}
    </li>
  );
}
