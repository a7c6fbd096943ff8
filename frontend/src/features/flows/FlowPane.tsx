import { ReactFlowProvider } from "@xyflow/react";
import { FileX } from "lucide-react";
import { type ReactNode, useEffect, useRef, useState } from "react";
import { Group, Panel } from "react-resizable-panels";
import type { Flow, FlowRun } from "@/api";
import { isEval } from "@/state/evals";
import { allDrafts } from "@/state/flowDrafts";
import { isUnderWay, selectStep, useFlow, useFlowRun, useSelectedStep } from "@/state/flows";
import { useQuestions } from "@/state/questions";
import { Divider, EmptyState, isTextField, useSize } from "@/ui";
import { Problems } from "@/widgets/line-problems";
import { Canvas } from "./Canvas";
import { EvalBar } from "./EvalBar";
import { FileText } from "./FileText";
import { FlowHeader } from "./FlowHeader";
import { StepEditor } from "./StepEditor";
import { type CallSlot, StepResult } from "./StepResult";
import { UnwrittenDrafts } from "./UnwrittenDrafts";
import { useTools } from "./useTools";

export interface FlowPaneProps {
  path: string;
  call: CallSlot;
  /** Draws what there is to say about one of the flow's servers, with its name if there are several. */
  notice: (server: string, named: boolean) => ReactNode;
}

export default function FlowPane({ path, call, notice }: FlowPaneProps) {
  const { data: flow, error } = useFlow(path);
  const run = useFlowRun(path);
  const [wantsFile, setWantsFile] = useState(false);
  useNeedyStep(path, run);
  // The key keeps it mounted while the file is away, or it would take the text for an earlier visit's.
  const unwritten = <UnwrittenDrafts key={path} flow={flow ?? { path, revision: "", steps: [] }} />;
  if (error)
    return (
      <div className="flex min-h-0 flex-1 flex-col">
        {unwritten}
        <EmptyState icon={FileX}>{error.message}</EmptyState>
      </div>
    );
  if (!flow) return null;

  const broken = flow.problems.length > 0 && flow.steps.length === 0;
  const showsFile = wantsFile || broken;
  const servers = [...new Set(flow.steps.map((step) => step.peer))];
  const failures = run?.steps.flatMap((step) => (step.state === "failed" ? step.problems : [])) ?? [];
  return (
    <div className="flex min-h-0 flex-1 flex-col">
      <FlowHeader flow={flow} run={run} broken={broken} showsFile={showsFile} onShowFile={setWantsFile} />
      {flow.steps.some(isEval) && <EvalBar key={`evals ${path}`} flow={flow} run={run} />}
      {servers.map((server) => notice(server, servers.length > 1))}
      {unwritten}
      {run?.state === "failed" && <Refusal flow={flow} run={run} />}
      {showsFile ? (
        <FileText text={flow.text} problems={flow.problems.length > 0 ? flow.problems : failures} />
      ) : (
        <Board flow={flow} run={run} call={call} />
      )}
    </div>
  );
}

/** Why the last run did not start, unless the file's own problems already say so. */
function Refusal({ flow, run }: { flow: Flow; run: FlowRun }) {
  const unsaid = run.problems.filter(({ message }) => !flow.problems.some((own) => own.message === message));
  const title = run.evals ? "After the last run" : "Why the last run did not start";
  return <Problems className="max-h-28 border-b" title={title} problems={unsaid} />;
}

/** Leaving a step would write half of what is being typed there, and the next keys would go elsewhere. */
function selectUnlessTyping(path: string, id: string) {
  const typing = isTextField(document.activeElement) && allDrafts().some((draft) => draft.path === path);
  if (!typing) selectStep(path, id);
}

/** Selects the step that needs the user: one that asks, or the one at which a run has just failed. */
function useNeedyStep(path: string, run: FlowRun | undefined) {
  const questions = useQuestions();
  const asking = run?.steps.find((step) => questions.some(({ callId }) => step.callIds.includes(callId)))?.id;
  useEffect(() => {
    if (asking) selectUnlessTyping(path, asking);
  }, [path, asking]);

  // A quick run may never be seen under way, but no two take the same time.
  const ending = isUnderWay(run) ? undefined : run?.ms;
  const failed = run?.steps.find((step) => step.state === "failed")?.id;
  const seen = useRef(ending);
  useEffect(() => {
    if (failed && ending !== seen.current) selectUnlessTyping(path, failed);
    seen.current = ending;
  }, [path, ending, failed]);
}

function Board({ flow, run, call }: { flow: Flow; run?: FlowRun; call: CallSlot }) {
  const [ref, { width }] = useSize();
  const listings = useTools(flow.steps);
  const step = useSelectedStep(flow);
  return (
    <div ref={ref} className="flex min-h-0 flex-1 flex-col">
      <Problems className="max-h-28 border-b" problems={flow.problems} />
      {listings && width > 0 && (
        <Group orientation="vertical" className="min-h-0 flex-1">
          <Panel id="canvas" minSize={120}>
            <ReactFlowProvider>
              <Canvas flow={flow} listings={listings} width={width} />
            </ReactFlowProvider>
          </Panel>
          {step && (
            <>
              <Divider label="Resize the canvas and the step" />
              <Panel id="step" defaultSize="52%" minSize={140}>
                <Group>
                  <Panel id="editor" defaultSize="46%" minSize="25%">
                    <StepEditor key={step.key} flow={flow} step={step} listings={listings} />
                  </Panel>
                  <Divider label="Resize the step and its result" />
                  <Panel id="result" minSize="25%">
                    <StepResult
                      key={step.key}
                      path={flow.path}
                      step={step}
                      run={run?.steps.find(({ id }) => id === step.id)}
                      call={call}
                    />
                  </Panel>
                </Group>
              </Panel>
            </>
          )}
        </Group>
      )}
    </div>
  );
}
