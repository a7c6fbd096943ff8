import { useEffect, useMemo } from "react";
import { create } from "zustand";
import { useShallow } from "zustand/react/shallow";
import {
  api,
  type CatalogEntry,
  type Flow,
  type FlowEdit,
  type FlowRun,
  type FlowStep,
  type Topic,
} from "@/api";
import { toastError } from "@/ui";
import { useDrafts } from "./flowDrafts";
import { liveQuery, useLive } from "./live";
import { flowPlace, openTab } from "./tabs";

const files = { topic: "flows" } as const;
// Whether a flow can run also depends on which servers are saved.
const fileAndServers: { topic: Topic[] } = { topic: ["flows", "servers"] };
const flowQuery = (path: string) => liveQuery(api.Flow, [path], fileAndServers);
// An edit of a file or of a server outdates a run.
const runsAndEdits: { topic: Topic[] } = { topic: ["runs", "flows", "servers"] };
export const runsQuery = () => liveQuery(api.FlowRuns, [], { ...runsAndEdits, steady: true });
const noRuns: FlowRun[] = [];

/** The folder of flows and its files. */
export const useFlowList = () => useLive(api.Flows, [], files);

/** A flow as it is on disk, whoever changes it. */
export const useFlow = (path: string) => useLive(api.Flow, [path], fileAndServers);

const notPassed = <T extends Pick<FlowRun, "state">>(result: T): T =>
  result.state === "passed" ? { ...result, state: "outdated" } : result;

/** A pass says nothing of text that is not in the file yet, so it is outdated from that step on. */
function underTyped(run: FlowRun, typedIn: string[]): FlowRun {
  if (!typedIn.some((place) => place.startsWith(`${run.path}\n`))) return run;
  const first = run.steps.findIndex(({ id }) => typedIn.includes(`${run.path}\n${id}`));
  const steps = run.steps.map((step, at) => (at < first ? step : notPassed(step)));
  return notPassed({
    ...run,
    steps,
    reason: run.reason ?? "Text typed into the flow is not in its file yet.",
  });
}

/** The latest run of each file, which an edit outdates, written or not. */
export function useFlowRuns() {
  const runs = useLive(api.FlowRuns, [], { ...runsAndEdits, steady: true }).data ?? noRuns;
  // As text, so that not every key press redraws every step.
  const typedIn = useDrafts(
    useShallow((all) => Object.values(all).map(({ path, step }) => `${path}\n${step.id}`)),
  );
  return useMemo(() => runs.map((run) => underTyped(run, typedIn)), [runs, typedIn]);
}

export const useFlowRun = (path: string) => useFlowRuns().find((run) => run.path === path);

// A run may end a thousand cases in a second.
const casesOfRuns = { ...runsAndEdits, delayMs: 150, keepPrevious: true };

/** The rows of a step that have ended in the latest run. */
export const useCaseStates = (path: string, step: string) =>
  useLive(api.CaseStates, [path, step], casesOfRuns).data;

export const useCaseRun = (path: string, step: string, id: string) =>
  useLive(api.CaseRun, [path, step, id], { ...casesOfRuns, keepPrevious: false }).data;

export const isUnderWay = (run: Pick<FlowRun, "state"> | undefined) =>
  run?.state === "pending" || run?.state === "running";

/** What a step calls the server of the local tools. */
export const localServer = "patchbay";

export const canBeStep = ({ kind, rejected }: CatalogEntry) => kind !== "skill" && !rejected;

/** The selected step by its flow's path: an id at first, then a key, which stays with the step if ids shift. */
const useSelections = create<Record<string, string | number | undefined>>(() => ({}));

export const selectStep = (path: string, idOrKey: string | number | undefined) =>
  useSelections.setState({ [path]: idOrKey });

export function useSelectedStep(flow: Pick<Flow, "path" | "steps"> | undefined) {
  const selected = useSelections((all) => flow && all[flow.path]);
  const step = flow?.steps.find(({ id, key }) => selected === id || selected === key);
  useEffect(() => {
    if (flow && step && selected === step.id) useSelections.setState({ [flow.path]: step.key });
  }, [flow, step, selected]);
  return step;
}

export function openFlow(path: string, step?: string | number) {
  if (step) selectStep(path, step);
  openTab(flowPlace(path));
}

/** Has the user pick the folder of flows. Cancel gives "". */
export async function chooseFlowFolder(): Promise<string> {
  const folder = await api.ChoosePath("Choose a folder for flows", true);
  if (folder) await api.SetFlowFolder(folder);
  return folder;
}

/** The folder of flows, which the user picks if there is none yet. Cancel gives "". */
export const needFlowFolder = async () => (await api.Flows()).folder || chooseFlowFolder();

// Each change is made on the revision that the one before it left.
let changed: Promise<unknown> = Promise.resolve();

/** Runs a task, which must not reject, after the changes asked for so far. */
export function inTurn<T>(task: () => Promise<T>): Promise<T> {
  const done = changed.then(task);
  changed = done;
  return done;
}

export const rereadFlow = (path: string) => flowQuery(path).refresh();

function change<T>(path: string, make: (revision: string) => Promise<T>): Promise<T | undefined> {
  return inTurn(async () => {
    const query = flowQuery(path);
    const revision = query.watched ? query.snapshot.data?.revision : undefined;
    const result = await make(revision ?? "").catch((error) => void toastError(error));
    await query.refresh();
    return result;
  });
}

/** Resolves once every edit asked for so far is in its file. */
export const flowsWritten = () => changed;

/** Gives the id of the step added, or "". A refusal is shown, and gives undefined. */
export const editFlow = (path: string, ...edits: FlowEdit[]) =>
  change(path, (revision) => api.EditFlow(path, revision, edits));

/**
 * Edits a step as it is when its turn comes, since an edit before it shifts places, ids and lists.
 * Gives undefined if nothing was changed.
 */
export const editStep = (
  path: string,
  key: number,
  editOf: (step: FlowStep, steps: FlowStep[]) => FlowEdit | undefined,
) =>
  change(path, async (revision) => {
    const steps = flowQuery(path).snapshot.data?.steps ?? [];
    const step = steps.find((step) => step.key === key);
    const edit = step && editOf(step, steps);
    return edit && api.EditFlow(path, revision, [{ ...edit, step: step.id }]);
  });

export const moveStep = (path: string, key: number, by: -1 | 1) =>
  editStep(path, key, (step, steps) => {
    const at = steps.indexOf(step);
    const before = steps[by === 1 ? at + 2 : at - 1];
    return steps[at + by] && { op: "move", to: before?.id };
  });

/** Undoes by -1, or redoes by 1. */
export const undoFlow = (path: string, by: -1 | 1) => change(path, () => api.UndoFlow(path, by));
