import { api, type Call, type CallRequest, type CallSummary } from "@/api";
import { isPending, toast, toastError } from "@/ui";
import { setDraft } from "./drafts";
import { liveQuery, useLive } from "./live";
import { askPassphrase, withPassphrase } from "./passphrase";
import { keepTab, openTab, type Place, type Tab, toolPlace } from "./tabs";

function requestFor({ server, name }: Place, argumentsJson: string): CallRequest {
  return { server, method: "tools/call", name, arguments: argumentsJson };
}

const callKey = (id: number) => ["call", id];

const callQuery = (id: number) => liveQuery(callKey(id), () => api.Call(id), { topic: "calls", callId: id });

function whenEnded(id: number, then: (call: Call) => unknown) {
  const query = callQuery(id);
  const stop = query.subscribe(() => {
    const { data } = query.snapshot;
    if (isPending(data?.summary.outcome)) return;
    stop();
    if (data) then(data);
  });
}

// Calls that are not awaited can reach Go out of order, so each start waits for the one before.
let started: Promise<void> = Promise.resolve();

export function runTab(tab: Tab, argumentsJson: string): Promise<void> {
  started = started
    .then(async () => {
      const callId = await withPassphrase(() => api.StartCall(requestFor(tab, argumentsJson)));
      if (!callId) return;
      // Fetched before the tab turns to it, so that a quick call is drawn once, with its result.
      await callQuery(callId).refresh();
      keepTab(tab.id, { callId });
      // A call that stopped at the sealed secrets never reached the server, so it is safe to repeat.
      whenEnded(callId, async ({ failure }) => {
        const locked = failure?.stage === "secrets" && failure.message.includes("passphrase");
        if (locked && (await askPassphrase(failure.message))) await runTab(tab, argumentsJson);
      });
    })
    .catch(toastError);
  return started;
}

export function cancelCall(id: number) {
  api.CancelCall(id).catch(toastError);
}

/** A call, kept up to date. Undefined while it loads, or with no id. */
export function useCall(id: number | undefined): Call | undefined {
  return useLive(id ? callKey(id) : null, () => api.Call(id ?? 0), { topic: "calls", callId: id }).data;
}

/** Opens a call's tool, showing that call's result and holding its arguments. */
export async function showCall({ id, server, name }: Pick<CallSummary, "id" | "server" | "name">) {
  const place = toolPlace(server, name);
  keepTab(openTab(place), { callId: id });
  await api.Call(id).then((call) => setDraft(place, call.arguments), toastError);
}

export async function copyAsCommand(place: Place, argumentsJson: string) {
  await api
    .CallCommand(requestFor(place, argumentsJson))
    .then(api.CopyText)
    .then(() => toast("Copied as a patchbay command"), toastError);
}
