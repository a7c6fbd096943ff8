import { FileCode, Play, Plus, Redo2, Repeat2, Square, Undo2 } from "lucide-react";
import { useState } from "react";
import { api, type Flow, type FlowRun } from "@/api";
import { actionProps, actions, buttonProps, runAction, useAction } from "@/state/actions";
import { isEval } from "@/state/evals";
import { cancelFlows } from "@/state/flowRuns";
import { isUnderWay, undoFlow } from "@/state/flows";
import { setFollowed, useIsFollowed } from "@/state/following";
import { flowName } from "@/state/kinds";
import { flowPlace, placeId } from "@/state/tabs";
import { Button, cx, formatCount, IconButton, repeatable, toastError } from "@/ui";
import { RunState } from "@/widgets/run-state";
import { AddStep } from "./AddStep";
import { AnswerChoice, runWithModel } from "./Asking";
import { DraftDialog } from "./DraftCases";
import { runAsTyped } from "./drafts";

interface FlowHeaderProps {
  flow: Flow;
  run?: FlowRun;
  /** The text cannot be read as a flow. */
  broken: boolean;
  showsFile: boolean;
  onShowFile: (shown: boolean) => void;
}

export function FlowHeader({ flow, run, broken, showsFile, onShowFile }: FlowHeaderProps) {
  const { path, steps, problems, canUndo, canRedo } = flow;
  const [adding, setAdding] = useState(false);
  const [drafting, setDrafting] = useState(false);
  const busy = isUnderWay(run);
  const runnable = steps.length > 0 && problems.length === 0;
  const tabId = placeId(flowPlace(path));
  const followed = useIsFollowed(tabId);
  const follow = () =>
    api
      .WatchFlow(path)
      .then(() => setFollowed(tabId, { servers: steps.map(({ peer }) => peer) }), toastError);

  useAction(
    "follow",
    () => (followed ? setFollowed(tabId, undefined) : follow()),
    followed || run !== undefined,
  );
  // A model is chosen for one run of one flow.
  const [chosen, setChosen] = useState<{ path: string; model: string }>();
  const hasEvals = steps.some(isEval);
  const model = hasEvals && chosen?.path === path ? chosen.model : "";
  const start = () => {
    setChosen(undefined);
    return model ? runWithModel(path, { model, record: false, recordAll: false }) : runAsTyped([path]);
  };
  useAction("run", start, runnable && !busy);
  useAction("cancel", () => cancelFlows(path), busy);
  useAction("undo", () => undoFlow(path, -1), canUndo);
  useAction("redo", () => undoFlow(path, 1), canRedo);
  useAction("addStep", () => setAdding(true), !broken);
  useAction("draftCases", () => setDrafting(true), runnable);

  // A narrow header has room for words or for icons. With a model to choose as well, only for icons.
  const iconClass = hasEvals ? undefined : "@max-2xl:[&_svg]:hidden";
  const wordClass = hasEvals ? "@max-3xl:sr-only" : undefined;

  return (
    <header className="@container flex h-11 shrink-0 items-center gap-1 border-b px-4">
      <h1 title={path} className="truncate font-semibold text-lg">
        {flowName(path)}
      </h1>
      {steps.length > 0 && (
        <span className="@max-xl:hidden ml-1.5 shrink-0 pt-px text-faint text-sm">
          {formatCount(steps.length, "step")}
        </span>
      )}
      <span role="status" className="mx-2 flex shrink-0 grow">
        {run && <RunState run={run} worded />}
      </span>
      <IconButton
        className="@max-xl:hidden"
        icon={Undo2}
        disabled={!canUndo}
        {...repeatable}
        {...actionProps("undo")}
      />
      <IconButton
        className="@max-xl:hidden"
        icon={Redo2}
        disabled={!canRedo}
        {...repeatable}
        {...actionProps("redo")}
      />
      <IconButton
        className={iconClass}
        icon={Repeat2}
        aria-pressed={followed}
        disabled={!followed && !run}
        {...actionProps("follow")}
      >
        <span className={wordClass}>Follow</span>
      </IconButton>
      <IconButton
        className={iconClass}
        icon={FileCode}
        label="Show the file"
        aria-pressed={showsFile}
        disabled={broken}
        onClick={() => onShowFile(!showsFile)}
      >
        <span className={wordClass}>File</span>
      </IconButton>
      <Button
        icon={Plus}
        className={cx("mx-1", iconClass)}
        disabled={broken}
        onClick={() => runAction("addStep")}
      >
        <span className={wordClass}>Add step</span>
      </Button>
      {hasEvals && !busy && <AnswerChoice model={model} onChange={(model) => setChosen({ path, model })} />}
      {busy ? (
        <Button icon={Square} keys={actions.cancel.keys} onClick={() => cancelFlows(path)}>
          Cancel
        </Button>
      ) : (
        <Button
          variant="primary"
          className="@max-xl:[&_kbd]:hidden"
          icon={Play}
          disabled={!runnable}
          {...buttonProps("run")}
        >
          Run
        </Button>
      )}
      {adding && <AddStep flow={flow} onClose={() => setAdding(false)} />}
      {drafting && <DraftDialog flow={flow} steps={steps} onClose={() => setDrafting(false)} />}
    </header>
  );
}
