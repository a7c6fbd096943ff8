import { Handle, type NodeProps, Position, useUpdateNodeInternals } from "@xyflow/react";
import { Bot, ListChecks, MessageCircleQuestion } from "lucide-react";
import { memo, useEffect, useRef } from "react";
import type { FlowStep, StepRun } from "@/api";
import { heldOf } from "@/state/evals";
import { useFlowRun } from "@/state/flows";
import { useQuestions } from "@/state/questions";
import { Badge, cx, formatCount, Visible } from "@/ui";
import { RunState } from "@/widgets/run-state";
import { PortDot, PortRow } from "@/widgets/tool-node";
import { canvasId, foldedPorts, type StepData, type StepNode, type StepPort } from "./graph";
import { nodeWidth } from "./layout";

const borders: Partial<Record<StepRun["state"], string>> = {
  running: "border-accent",
  passed: "border-ok/60",
  failed: "border-danger",
};

/** A step on the canvas. */
export function StepBox({ data, selected }: NodeProps<StepNode>) {
  const run = useFlowRun(data.path)?.steps.find((step) => step.id === data.step.id);
  const asks = useQuestions().some((question) => run?.callIds.includes(question.callId));
  return (
    <Box
      data={data}
      selected={selected}
      state={run?.state}
      ms={run?.ms ?? 0}
      asks={asks}
      trials={trialsOf(run)}
    />
  );
}

interface BoxProps {
  data: StepData;
  selected: boolean;
  state?: StepRun["state"];
  ms: number;
  asks: boolean;
  trials: string;
}

// Memoised, so that a run redraws only the steps whose state changes.
const Box = memo(function Box({ data, selected, state, ms, asks, trials }: BoxProps) {
  const { step, number, label, lack, inputs, outputs } = data;
  useHandlesMeasured(canvasId(step.id), JSON.stringify([inputs, outputs]));
  return (
    <div
      style={{ width: nodeWidth }}
      data-run={state ?? "none"}
      className={cx(
        "rounded-lg border bg-raised",
        (state && borders[state]) || (selected ? "border-accent" : "border-line-strong"),
        lack && "border-dashed",
        selected && "outline-4 outline-accent/30",
      )}
    >
      <div
        className={cx(
          "rounded-t-[7px] px-3.5 py-2",
          state === "failed" && "bg-danger-soft",
          state === "running" && "bg-accent-soft",
        )}
      >
        <Handle
          id="step"
          type="target"
          position={Position.Left}
          isConnectable={false}
          className="invisible top-7!"
        />
        <div className="flex items-center gap-2">
          <span className="text-faint text-sm tabular-nums">{number}</span>
          <span
            title={label}
            className={cx("label min-w-0 flex-1 truncate font-medium", state === "skipped" && "text-faint")}
          >
            <Visible text={label} />
          </span>
          {asks ? (
            <Badge tone="accent" icon={MessageCircleQuestion}>
              Asks
            </Badge>
          ) : (
            state && <RunState run={{ state, ms }} />
          )}
        </div>
        <div className="detail flex items-center gap-2 text-faint text-sm">
          <span title={step.server && `${step.name} on ${step.server}`} className="min-w-0 flex-1 truncate">
            {step.server && `${step.server} · `}
            <span className="mono">{step.id}</span>
          </span>
          {lack && <Badge tone={lack === "tools not listed" ? "neutral" : "warn"}>{lack}</Badge>}
          {step.expect.length > 0 && (
            <span title={formatCount(step.expect.length, "expectation")} className="flex items-center gap-1">
              <ListChecks size={12} aria-hidden />
              {step.expect.length}
            </span>
          )}
        </div>
      </div>
      <div className="detail flex justify-between gap-2 border-t py-1.5">
        {step.action === "ask" ? (
          <AskNote step={step} trials={trials} />
        ) : (
          <Ports ports={inputs} side="in" all={selected} />
        )}
        <Ports ports={outputs} side="out" all={selected} />
      </div>
      {step.control.length > 0 && (
        <p
          title={step.control.join("\n")}
          className="detail mono h-6 truncate border-t px-3.5 text-faint leading-[22px]"
        >
          {step.control.join(" · ")}
        </p>
      )}
    </div>
  );
});

function trialsOf(run: StepRun | undefined) {
  const [only, ...more] = run?.evals ?? [];
  if (!only || more.length > 0 || run?.state === "outdated") return "";
  if (only.stale) return "Stale turns";
  return only.unrecorded ? "Not recorded" : only.score.ran > 0 ? heldOf(only.score) : "";
}

function AskNote({ step, trials }: { step: FlowStep; trials: string }) {
  const isDrafted = step.settings.writtenBy || step.cases.some(({ writtenBy }) => writtenBy);
  return (
    <div className="flex min-w-0 flex-col items-start pl-3.5 text-muted text-sm">
      <span className="flex h-5 items-center gap-1.5">
        <Bot size={12} aria-hidden />
        {trials || "Asks a model"}
      </span>
      {isDrafted && <Badge>model-written</Badge>}
    </div>
  );
}

/** The canvas measures handles when a node's size changes, but not when ports change within it. */
function useHandlesMeasured(id: string, ports: string) {
  const measure = useUpdateNodeInternals();
  const measured = useRef(ports);
  useEffect(() => {
    if (measured.current !== ports) measure(id);
    measured.current = ports;
  }, [id, ports, measure]);
}

function Ports({ ports, side, all }: { ports: StepPort[]; side: "in" | "out"; all: boolean }) {
  const shown = all ? ports : foldedPorts(ports);
  const input = side === "in";
  return (
    <div
      className={cx(
        "flex min-w-0 flex-col",
        input ? "-ml-[4.5px] flex-1" : "-mr-[4.5px] max-w-1/2 items-end",
      )}
    >
      {shown.map((port) => (
        <PortRow key={port.key} port={port} side={side} note={port.wired ? "" : port.value}>
          <Handle
            id={canvasId(port.key)}
            type={input ? "target" : "source"}
            position={input ? Position.Left : Position.Right}
            data-port={`${side} ${port.name}`}
          >
            <PortDot look={port.wired ? "filled" : port.required && !port.value ? "wanting" : "empty"} />
          </Handle>
        </PortRow>
      ))}
      {shown.length < ports.length && (
        <span className="h-5 px-[18px] whitespace-nowrap text-faint text-sm">
          {ports.length - shown.length} more
        </span>
      )}
    </div>
  );
}
