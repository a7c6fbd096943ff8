import { ApiError, api, type Call, type CallRequest, type CallSummary, type ServerView } from "@/api";
import { isPending, toast, toastError } from "@/ui";
import { buttonProps, useAction } from "./actions";
import { currentDraft } from "./drafts";
import { noteRun } from "./following";
import { methodOf, placeOfCall } from "./kinds";
import { liveQuery, useLive } from "./live";
import { askPassphrase } from "./passphrase";
import { draftOf, noteSent, prepareToReplace, replaceDraft } from "./replacedDrafts";
import { sentTo, withReplay } from "./replayable";
import { currentServer, isUnchanged } from "./servers";
import { changedMeanwhile, withServer } from "./starting";
import { callShownAt, forgetCall, keepTab, openTab, type Place, placeId, type Tab, useTabs } from "./tabs";

/** The call that a tool, resource, template or prompt would make, with the options in its draft. */
export function requestFor(place: Place, argumentsJson: string): CallRequest {
  return {
    server: place.server,
    method: methodOf(place),
    name: place.name,
    arguments: argumentsJson,
    meta: currentDraft(place, "meta"),
    asTask: Boolean(currentDraft(place, "asTask")),
  };
}

// A call may have been pruned, or never recorded by an earlier run.
const fetchCall = (id: number) =>
  api.Call(id).catch((error: unknown) => {
    if (error instanceof ApiError && error.code === "notFound") forgetCall(id);
    throw error;
  });

const optionsOf = (callId?: number) => ({ topic: "calls", callId, steady: true }) as const;
const callQuery = (id: number) => liveQuery(fetchCall, [id], optionsOf(id));

export function whenEnded(id: number, then: (call: Call) => unknown) {
  const query = callQuery(id);
  const stop = query.subscribe(() => {
    const { data } = query.snapshot;
    if (isPending(data?.summary.outcome)) return;
    stop();
    if (data) then(data);
  });
}

/** The latest call that this window has made from each place. Unlike a draft or a past call, it was asked for. */
const latestCalls = new Map<string, { request: CallRequest; callId: number }>();

export const latestRequest = (place: Place) => latestCalls.get(placeId(place))?.request;
const isLatestCall = (id: number) => [...latestCalls.values()].some(({ callId }) => callId === id);

/** Whether a call may be made again with no click: it is its place's latest, and its server is as it was. */
export const mayRepeat = async (server: string, id: number) =>
  isLatestCall(id) && (await isUnchanged(server, sentTo.get(id)));

/** Gives the call's id, or undefined if the user would not start its server. */
export async function startCall(request: CallRequest) {
  let server: ServerView | undefined;
  const callId = await withServer(request.server, () => {
    server = currentServer(request.server);
    return api.StartCall(request);
  });
  if (!callId) return undefined;
  latestCalls.set(placeId(placeOfCall(request)), { request, callId });
  if (!request.automatic) sentTo.set(callId, server);
  return callId;
}

// Calls that are not awaited can reach Go out of order, so each start waits for its server's last.
const lastStarts = new Map<string, Promise<void>>();

/** Makes a call, and turns a tab to its result: the one given, or else the one that the history files it under. */
export function runRequest(tab: Pick<Tab, "id"> | undefined, request: CallRequest): Promise<void> {
  const previous = lastStarts.get(request.server) ?? Promise.resolve();
  const started = previous
    .then(async () => {
      const callId = await startCall(request);
      if (!callId) return;
      // Fetched before the tab turns to it, so that a quick call is drawn once, with its result.
      await callQuery(callId).refresh();
      const id = tab?.id ?? openTab(placeOfCall(await api.Summary(callId)));
      // Before the tab turns, or it would seem to have left the call that it follows.
      noteRun(id, request, callId);
      keepTab(id, { callId });
      const place = useTabs.getState().tabs.find((open) => open.id === id);
      if (place) void noteSent(place, request, callId);
      // A call that stopped at the sealed secrets never reached the server, so it is safe to repeat.
      whenEnded(callId, async ({ failure }) => {
        const locked = failure?.stage === "secrets" && failure.code === "needsPassphrase";
        if (!locked || !(await askPassphrase(failure.message))) return;
        if (await isUnchanged(request.server, sentTo.get(callId))) await runRequest({ id }, request);
        else toastError(changedMeanwhile(request.server));
      });
    })
    .catch(toastError);
  lastStarts.set(request.server, started);
  return started;
}

/** Makes a call that has ended again, as it was made, whatever its tab's draft holds by now. */
export async function retryCall(tab: Pick<Tab, "id">, callId: number) {
  // The last result, with its Retry, stays on screen while the next call is under way.
  if (isPending(callQuery(callId).snapshot.data?.summary.outcome)) return;
  await withReplay(callId, ({ request }) => runRequest(tab, request)).catch(toastError);
}

/** Opens a resource in a tab and reads it, whether or not its server lists it. */
export function readResource(server: string, uri: string) {
  const place: Place = { kind: "resource", server, name: uri };
  // A link in a live result may hold a secret. A tab's name is saved, so it must be the masked URI.
  void runRequest(undefined, requestFor(place, ""));
}

export function cancelCall(id: number) {
  api.CancelCall(id).catch(toastError);
}

/** A call, kept up to date. Undefined while it loads, or with no id. */
export function useCall(id: number | undefined): Call | undefined {
  return useLive(fetchCall, id ? [id] : null, optionsOf(id)).data;
}

/** Opens the tab that would make a request, and fills its draft with it. */
export async function openRequest(request: CallRequest) {
  const place = placeOfCall(request);
  openTab(place);
  const [draft] = await Promise.all([draftOf(place, request), prepareToReplace(place)]);
  replaceDraft(place, draft);
}

/**
 * Opens the tab that made a call, showing that call's result and holding its request.
 * The tab goes by the summary's name, which is masked. The request's name is not.
 */
export async function showCall(summary: CallSummary) {
  const place = placeOfCall(summary);
  const shownBefore = callShownAt(place);
  keepTab(openTab(place), { callId: summary.id });
  if (summary.argumentsLost) return;
  const opened = api.Request(summary.id).then((request) => draftOf(place, request), toastError);
  const [draft] = await Promise.all([opened, prepareToReplace(place, shownBefore)]);
  // Opening secrets can take long enough for another call to be chosen.
  const shown = useTabs.getState().tabs.some((tab) => tab.callId === summary.id);
  if (draft && shown) replaceDraft(place, draft, summary.id);
}

export async function copyAsCommand(request: CallRequest) {
  try {
    const command = await api.CallCommand(request);
    await api.CopyText(command);
    toast(`Copied as a patchbay command${command.includes("[masked:") ? ", with secrets masked" : ""}`);
  } catch (error) {
    toastError(error);
  }
}

/** Offers Run and Cancel for a tab, and gives the props of its RunButton. */
export function useRunning(tab: Tab, request: () => CallRequest, ready: boolean) {
  const call = useCall(tab.callId)?.summary;
  const pending = isPending(call?.outcome);
  useAction("run", () => runRequest(tab, request()), ready && !pending);
  useAction("cancel", () => call && cancelCall(call.id), pending);
  return { ready, pending, ...buttonProps(pending ? "cancel" : "run") };
}
