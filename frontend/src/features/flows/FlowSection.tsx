import { ChevronRight, Play, Plus, Square, Workflow } from "lucide-react";
import { memo } from "react";
import type { FlowEntry, FlowRun } from "@/api";
import { type ActionId, actions, runAction } from "@/state/actions";
import { cancelFlows } from "@/state/flowRuns";
import { isUnderWay, openFlow, useFlowList, useFlowRuns } from "@/state/flows";
import { useLayout } from "@/state/layout";
import { useProject } from "@/state/project";
import { flowPlace, placeId, useTabs } from "@/state/tabs";
import { Button, cx, sentenceCase } from "@/ui";
import { RunState } from "@/widgets/run-state";

const link = "rounded text-accent hover:underline";

/** A button that shows the first words of its action's title. */
const worded = (id: ActionId) => ({ "aria-label": actions[id].title, onClick: () => runAction(id) });

/** The folder of flows in the sidebar, with how each last went. */
export function FlowSection() {
  const { data, error } = useFlowList();
  const project = useProject();
  const open = useLayout((layout) => layout.flows);
  const runs = new Map(useFlowRuns().map((run) => [run.path, run]));
  const flows = data?.flows ?? [];
  const count = (state: FlowRun["state"]) =>
    flows.filter(({ path }) => runs.get(path)?.state === state).length;
  const [passed, failed] = [count("passed"), count("failed")];
  const vacancy = `${data?.folder ? "This folder has no flows yet." : "Flows are your tests."} Run a tool, then choose Save as test.`;

  return (
    <section aria-label="Flows" className="flex max-h-[40%] shrink-0 select-none flex-col border-t">
      <div className="flex h-9 shrink-0 items-center gap-0.5 px-1.5">
        <button
          type="button"
          aria-expanded={open}
          title={data?.folder}
          onClick={() => useLayout.setState({ flows: !open })}
          className="flex h-6 min-w-0 flex-1 items-center gap-1 rounded-md px-2 font-medium"
        >
          Flows
          <ChevronRight size={13} aria-hidden className={cx("shrink-0 text-faint", open && "rotate-90")} />
        </button>
        {[...runs.values()].some(isUnderWay) ? (
          <Button
            variant="ghost"
            size="sm"
            icon={Square}
            aria-label="Cancel the flows"
            onClick={() => cancelFlows()}
          >
            Cancel
          </Button>
        ) : (
          flows.length > 0 && (
            <Button variant="ghost" size="sm" icon={Play} className="px-1.5!" {...worded("runFolder")}>
              Run all
            </Button>
          )
        )}
        <Button variant="ghost" size="sm" icon={Plus} className="px-1.5!" {...worded("newFlow")}>
          New
        </Button>
      </div>
      {open && flows.length === 0 && (
        <p
          className={cx(
            "px-3.5 pb-2 text-sm wrap-anywhere",
            sentenceCase(error?.message),
            error ? "text-danger" : "text-faint",
          )}
        >
          {error?.message ?? vacancy}
        </p>
      )}
      {open && flows.length > 0 && (
        <ul className="relative overflow-y-auto px-1.5 pb-1.5">
          {flows.map((flow) => (
            <FlowRow key={flow.path} flow={flow} run={runs.get(flow.path)} />
          ))}
        </ul>
      )}
      {open && passed + failed > 1 && (
        <p role="status" className="shrink-0 px-3.5 pb-2 text-faint text-sm">
          {passed} passed{failed > 0 && <span className="text-danger">, {failed} failed</span>}
        </p>
      )}
      {open && !project && (
        <p className="flex shrink-0 flex-wrap gap-x-3 px-3.5 pb-2.5 text-sm">
          <button type="button" className={link} onClick={() => runAction("openProject")}>
            Open a project
          </button>
          <button
            type="button"
            className={link}
            title={actions.flowFolder.title}
            onClick={() => runAction("flowFolder")}
          >
            Choose a folder
          </button>
        </p>
      )}
    </section>
  );
}

const FlowRow = memo(function FlowRow({ flow: { path, name }, run }: { flow: FlowEntry; run?: FlowRun }) {
  const active = useTabs(({ activeId }) => activeId === placeId(flowPlace(path)));
  const failure = run?.steps.find((step) => step.state === "failed");
  return (
    <li>
      <button
        type="button"
        title={path}
        aria-current={active ? "page" : undefined}
        onClick={() => openFlow(path, failure?.id)}
        className={cx(
          "flex h-6.5 w-full items-center gap-2 rounded-md px-2 text-left",
          active ? "bg-selected" : "text-muted hover:bg-hover",
        )}
      >
        <Workflow size={12} aria-hidden className="shrink-0 text-faint" />
        <span className="flex-1 truncate">{name}</span>
        {run && <RunState run={run} />}
      </button>
    </li>
  );
});
