import { api, type Flow, type FlowRun, type WatchState } from "@/api";
import { runRequest } from "@/state/calls";
import { allDrafts } from "@/state/flowDrafts";
import { runFlows, timesStarted, useRunPrompt, wouldAskAgain } from "@/state/flowRuns";
import { flowsWritten, isUnderWay, runsQuery } from "@/state/flows";
import { type Followed, noteRerun, useFollowing } from "@/state/following";
import { flowName } from "@/state/kinds";
import { refreshServers } from "@/state/servers";
import { flowPlace, placeId, type Tab, useTabs } from "@/state/tabs";
import { isBusy } from "@/state/watch";
import { toast } from "@/ui";

const answers = ["ok", "toolError", "rpcError"];

/** The call to compare the next one with, passing over a rerun that got no answer. */
async function lastAnswered(id: number) {
  const before = useFollowing.getState().earlier[id];
  return before === undefined || answers.includes((await api.Summary(id)).outcome) ? id : before;
}

async function rerunCall(tab: Tab, { request, callId }: Followed) {
  if (!request || !callId) return;
  await runRequest(tab, request);
  const after = useFollowing.getState().tabs[tab.id]?.callId;
  if (after && after !== callId) noteRerun(await lastAnswered(callId), after);
}

/** Resolves when the flow's run, if any, is over. */
function settledRun(path: string): Promise<FlowRun | undefined> {
  const query = runsQuery();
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

const followedFlow = (path: string) => useFollowing.getState().tabs[placeId(flowPlace(path))];

/** The flows that owe a run to a server's restart, each with the number of runs that it had started by then. */
const owed = new Map<string, { server: string; started: number }>();

/** By flow, where its servers' Watch stood when it was last run again. */
const rerunAfter = new Map<string, WatchState[]>();

/** One save may restart several servers, and a rerun may have met a restart that is only now heard of. */
const hasMet = (path: string, { server, restarts }: WatchState) =>
  rerunAfter.get(path)?.some((met) => met.server === server && met.restarts >= restarts);

const watchesOf = async (flow: Flow | undefined) =>
  (await api.Watches()).filter(({ server }) => flow?.steps.some(({ peer }) => peer === server));

/** Gives undefined for a file that has a problem or is gone, as it may be while git switches branches. */
async function soundFlow(path: string) {
  const flow = await api.Flow(path).catch(() => undefined);
  return flow?.problems.length === 0 ? flow : undefined;
}

/** Why a flow cannot run by itself now. Nobody clicked, so typed text may be half done. */
async function obstacle(path: string) {
  await flowsWritten();
  const flow = await soundFlow(path);
  if (!flow) return "its file has no problems";
  if (allDrafts().some((draft) => draft.path === path)) return "the edit is in its file, or undone";
  // Disconnect pauses Watch, and a run would start the server again.
  const server = owed.get(path)?.server;
  if (!(await api.Watches()).find((one) => one.server === server)?.phase)
    return `${server} is connected and watched`;
  const watches = await watchesOf(flow);
  const ended = watches.find((one) => one.disconnected);
  if (ended) return `${ended.server} is connected`;
  const unbuilt = watches.find((one) => one.failure?.stage === "build");
  if (unbuilt) return `${unbuilt.server} builds`;
  // A dialog that nobody asked for would take keys that were meant for another field, and send them.
  if (wouldAskAgain(flow)) return "you press Run and answer what it asks";
}

// Long enough for the click on Run that wrote an edit to start its own run.
const pause = () => new Promise((resolve) => setTimeout(resolve, 1000));

/** A run that was started since the restart settles it, whoever started it. */
const isOwed = (path: string) => followedFlow(path) && owed.get(path)?.started === timesStarted(path);

/** The calls of a flow's run once it is over, by the key of their step, since an insertion shifts ids. */
async function settledCalls(path: string) {
  const results = (await settledRun(path))?.steps ?? [];
  const steps = (await soundFlow(path))?.steps ?? [];
  return new Map(
    steps.map(({ key, id }) => [key, results.find((result) => result.id === id)?.callIds ?? []]),
  );
}

async function rerunFlow(path: string) {
  const before = await settledCalls(path);
  const watches = await watchesOf(await soundFlow(path));
  if (watches.some(isBusy)) return void (await pause());
  const until = await obstacle(path);
  if (!isOwed(path)) return;
  if (until) toast(`“${flowName(path)}” was not run again. It will be once ${until}.`);
  if (until || useRunPrompt.getState().prompt) {
    do await pause();
    while (until && isOwed(path) && (await obstacle(path)) === until);
    await pause();
    return;
  }
  owed.delete(path);
  rerunAfter.set(path, watches);
  await runFlows([path], { again: true });
  for (const [key, calls] of await settledCalls(path)) {
    const earlier = before.get(key) ?? [];
    for (const [at, id] of calls.entries())
      if (earlier[at] && earlier[at] !== id) noteRerun(await lastAnswered(earlier[at]), id);
  }
}

/** The flows that are being run again, or wait to be. */
const underWay = new Set<string>();

async function keepRerunning(path: string, followed: Followed, restarted: WatchState) {
  const { server } = restarted;
  const started = timesStarted(path);
  const servers = (await soundFlow(path))?.steps.map(({ peer }) => peer) ?? followed.servers;
  if (!servers?.includes(server) || hasMet(path, restarted)) return;
  owed.set(path, { server, started });
  if (underWay.has(path)) return;
  underWay.add(path);
  try {
    while (isOwed(path)) await rerunFlow(path);
  } finally {
    underWay.delete(path);
  }
}

/** Runs what is followed on a server again, and nothing else. */
export async function rerunFollowed(restarted: WatchState) {
  // The restart may be heard of before the edit that has pointed the server elsewhere.
  await refreshServers();
  await Promise.all(
    useTabs.getState().tabs.map((tab) => {
      const followed = useFollowing.getState().tabs[tab.id];
      if (followed && tab.kind === "flow") return keepRerunning(tab.name, followed, restarted);
      return followed && tab.server === restarted.server && rerunCall(tab, followed);
    }),
  );
}
