import { create } from "zustand";
import { api, type FuzzTool, type ServerView, type Topic } from "@/api";
import { toastError } from "@/ui";
import { liveQuery, useLive } from "./live";
import { showPrompt } from "./prompts";
import { currentServer, useServer } from "./servers";
import { withServer } from "./starting";
import { holdsBugs, type Place, useTabs } from "./tabs";

export const bugsPlace = (server: string): Place => ({ kind: "bugs", server, name: "" });

export const hasBugsTab = (server: string) =>
  useTabs.getState().tabs.some((tab) => tab.server === server && holdsBugs(tab));

const live = { topic: ["fuzz", "servers", "project"] as Topic[], delayMs: 60 };

// The revision keeps one environment's findings from being shown for another.
const optionsFor = (view: ServerView | undefined) => ({ ...live, revision: view?.revision });

/** A server's latest run. */
export const useFuzzRun = (server: string) => useLive(api.Fuzz, [server], optionsFor(useServer(server)));

const refreshRun = (server: string) =>
  liveQuery(api.Fuzz, [server], optionsFor(currentServer(server))).refresh();

/** What the user has chosen for a server's next run. The numbers are as typed, and empty for the default. */
export interface Choices {
  allowed: FuzzTool[];
  seed: string;
  calls: string;
  seconds: string;
  /** What the latest run was allowed. Missing until there has been one. */
  lastAllowed?: FuzzTool[];
  /** Run was pressed, and the backend has yet to take it. */
  isStarting?: boolean;
}

const defaults: Choices = { allowed: [], seed: "", calls: "", seconds: "" };

/** Never saved, and held by definition and environment, so that an allowance cannot reach another server. */
const useAllChoices = create<Record<string, Choices>>(() => ({}));

const keyOf = ({ name, revision, generation }: ServerView) => JSON.stringify([name, revision, generation]);

export const choicesFor = (view: ServerView) => useAllChoices.getState()[keyOf(view)] ?? defaults;

export const useChoices = (view: ServerView) => useAllChoices((all) => all[keyOf(view)] ?? defaults);

export function choose(view: ServerView, changes: Partial<Choices>) {
  useAllChoices.setState({ [keyOf(view)]: { ...choicesFor(view), ...changes } });
}

/** A tool that has become destructive is not the one that was allowed. */
export const isLeftOut = (tool: FuzzTool, { allowed }: Choices) =>
  tool.needsAllowing &&
  !allowed.some(({ name, destructive }) => name === tool.name && destructive === tool.destructive);

/** Why the findings cannot be tried again, or "". A retry may call all that its run was allowed. */
export function whyNoRetry(choices: Choices, tools: FuzzTool[]) {
  const { lastAllowed } = choices;
  if (!lastAllowed) return "These were found before the server was edited. Run again.";
  const withdrawn = lastAllowed.find((was) =>
    isLeftOut(tools.find(({ name }) => name === was.name) ?? was, choices),
  );
  return withdrawn ? `These were found with ${withdrawn.name} allowed. Allow it, or run again.` : "";
}

export interface RemotePrompt {
  server: string;
  host: string;
  settle: (isConfirmed: boolean) => void;
}

export const useRemotePrompt = create<{ prompt?: RemotePrompt }>(() => ({}));

async function confirmAndStart(
  server: string,
  { allowed, seed, calls, seconds }: Choices,
  meant: ServerView,
) {
  // Answering for a server's inputs is an edit, after which its allowances are not taken along.
  const view = currentServer(server) ?? meant;
  const stillAllowed = keyOf(view) === keyOf(meant) ? allowed : [];
  const host = await api.FuzzHost(server);
  if (host && !(await showPrompt(useRemotePrompt, { server, host }, false))) return;
  await api.StartFuzz(server, {
    revision: view.revision,
    generation: view.generation,
    allowed: stillAllowed,
    confirmedHost: host,
    seed: Number(seed),
    calls: Number(calls),
    seconds: Number(seconds),
  });
  choose(view, { lastAllowed: stillAllowed });
  // Starting may take as long as connecting, and the user may have given up meanwhile.
  if (!hasBugsTab(server) || !choicesFor(meant).isStarting) await api.CancelFuzz(server);
  await refreshRun(server);
}

/** Starts a run, after asking for whatever that takes. */
export async function startFuzz(view: ServerView) {
  const choices = choicesFor(view);
  if (choices.isStarting) return;
  choose(view, { isStarting: true });
  await withServer(view.name, () => confirmAndStart(view.name, choices, view)).catch(toastError);
  choose(view, { isStarting: false });
}

/** Calls only the tools that are ticked now. */
export function retryAsAllowed(server: string) {
  const view = currentServer(server);
  return api.RetryFuzz(server, view ? choicesFor(view).allowed : []);
}

export const retryFindings = (server: string) =>
  withServer(server, () => retryAsAllowed(server)).catch(toastError);

export function cancelFuzz(server: string) {
  const view = currentServer(server);
  if (view) choose(view, { isStarting: false });
  api.CancelFuzz(server).catch(toastError);
}

/** Ends a run whose tab is closed. Returns the way to stop looking. */
export const cancelWithTab = () =>
  useTabs.subscribe((_, before) => {
    for (const tab of before.tabs) if (holdsBugs(tab) && !hasBugsTab(tab.server)) cancelFuzz(tab.server);
  });
