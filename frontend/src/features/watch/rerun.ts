import { api, type FlowRun } from "@/api";
import { runRequest } from "@/state/calls";
import { allDrafts } from "@/state/flowDrafts";
import { runFlows } from "@/state/flowRuns";
import { flowsWritten, isUnderWay } from "@/state/flows";
import { type Followed, noteRerun, useFollowing } from "@/state/following";
import { flowName } from "@/state/kinds";
import { liveQuery } from "@/state/live";
import { type Tab, useTabs } from "@/state/tabs";
import { toast } from "@/ui";

const answers = ["ok", "toolError", "rpcError"];

/** The call to compare the next one with, passing over a rerun that got no answer. */
async function lastAnswered(id: number) {
  const before = useFollowing.getState().earlier[id];
  return before === undefined || answers.includes((await api.Summary(id)).outcome) ? id : before;
}

async function rerunCall(tab: Tab, { request, callId }: Followed) {
  if (!request || !callId) return;
  const before = await lastAnswered(callId);
  // Meanwhile the user may have turned the tab to another call.
  const stillShown = useTabs.getState().tabs.some((open) => open.id === tab.id && open.callId === callId);
  if (!stillShown) return;
  await runRequest(tab, request);
  const after = useFollowing.getState().tabs[tab.id]?.callId;
  if (after && after !== callId) noteRerun(before, after);
}

/** Resolves when the flow's run, if any, is over. */
function settledRun(path: string): Promise<FlowRun | undefined> {
  const query = liveQuery(["runs"], api.FlowRuns, { topic: "runs" });
  return query.refresh().then(
    () =>
      new Promise((resolve) => {
        const look = () => {
          const run = query.snapshot.data?.find((one) => one.path === path);
          if (isUnderWay(run)) return;
          stop();
          resolve(run);
        };
        const stop = query.subscribe(look);
        look();
      }),
  );
}

async function rerunFlow(path: string, server: string) {
  if (!(await api.Flow(path)).steps.some((step) => step.peer === server)) return;
  const before = await settledRun(path);
  await flowsWritten();
  // Nobody clicked, so the text may be half-typed, and the file holds what it is to replace.
  if (allDrafts().some((draft) => draft.path === path)) {
    toast(`“${flowName(path)}” was not run again, because an edit is not in its file yet.`);
    return;
  }
  await runFlows([path], { again: true });
  for (const step of (await settledRun(path))?.steps ?? []) {
    const earlier = before?.steps.find(({ id }) => id === step.id)?.callIds ?? [];
    for (const [at, id] of step.callIds.entries())
      if (earlier[at] && earlier[at] !== id) noteRerun(await lastAnswered(earlier[at]), id);
  }
}

/** The flows that are being run again, and the server whose restart is still to be answered. */
const underWay = new Map<string, string | undefined>();

async function keepRerunning(path: string, server: string) {
  const busy = underWay.has(path);
  underWay.set(path, server);
  if (busy) return;
  try {
    for (let next = underWay.get(path); next; next = underWay.get(path)) {
      underWay.set(path, undefined);
      await rerunFlow(path, next);
    }
  } finally {
    underWay.delete(path);
  }
}

/** Runs what is followed on a server again, and nothing else. */
export async function rerunFollowed(server: string) {
  await Promise.all(
    useTabs.getState().tabs.map((tab) => {
      const followed = useFollowing.getState().tabs[tab.id];
      if (followed && tab.kind === "flow") return keepRerunning(tab.name, server);
      return followed && tab.server === server && rerunCall(tab, followed);
    }),
  );
}
