import { useMemo } from "react";
import { api, type Topic } from "@/api";
import { toastError } from "@/ui";
import { approveProject } from "./approval";
import { runFlows } from "./flowRuns";
import { useLive } from "./live";
import { useProject } from "./project";
import { placeId, toolPlace } from "./tabs";

// A run may end a thousand cases in a second.
const topic: Topic[] = ["runs", "flows", "servers", "project"];

/** How the open project's tests stand. */
export function useTests() {
  const path = useProject()?.path;
  return useLive(api.Tests, path ? [] : null, { topic, delayMs: 120, steady: true, revision: path });
}

/** The ids of the places of the project's tools that no flow calls. */
export function useUntestedTools(): ReadonlySet<string> {
  const untested = useTests().data?.coverage.untested;
  return useMemo(
    () => new Set(untested?.map(({ label, name }) => placeId(toolPlace(label, name)))),
    [untested],
  );
}

/** The tests that have a text in their name, by the command line's rule. With no text it asks nothing. */
export const useChosenTests = (text: string) =>
  useLive(api.ChosenTests, text ? [[text]] : null, { topic: ["flows", "project"], keepPrevious: true });

/** Writes what has been typed into some flows, and then runs them, or says why not. */
export type RunAsTyped = (paths: string[], run: (paths: string[]) => Promise<unknown>) => Promise<unknown>;

/** Runs the tests that have a text in their name, or all, after asking for approval and for missing variables. */
export async function runTests(text: string, asTyped: RunAsTyped) {
  const names = text ? [text] : [];
  try {
    const { flows } = await api.ChosenTests(names);
    if (!(await approveProject())) return;
    await asTyped(flows, (paths) => runFlows(paths, { launch: (_, values) => api.RunTests(names, values) }));
  } catch (error) {
    toastError(error);
  }
}

export const updateSnapshots = () =>
  approveProject()
    .then((approved) => (approved ? api.UpdateSnapshots() : undefined))
    .catch(toastError);

/** One of the project's flows may also be running by itself. */
export const cancelTests = (flows: string[]) =>
  Promise.all([api.CancelTests(), flows.length > 0 && api.CancelFlows(flows)]).catch(toastError);
