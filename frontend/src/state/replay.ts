import { create } from "zustand";
import { api, type Call, type CallSummary, type Replay } from "@/api";
import { formatCount, toast, toastError } from "@/ui";
import { runRequest, showCall } from "./calls";
import { placeOfCall } from "./kinds";
import { withPassphrase } from "./passphrase";
import { withReplay } from "./replayable";
import { onServerChange } from "./servers";
import { changedMeanwhile } from "./starting";
import { placeId, useTabs } from "./tabs";

interface ReplayState {
  /** A replay that waits for the user's word. */
  asking?: { call: Call; replay: Replay };
  comparing?: { before: number; after: number };
  /** The earlier run of each call that was a replay. */
  earlier: Record<number, number>;
}

export const useReplays = create<ReplayState>(() => ({ earlier: {} }));

export function compareCalls(before: number, after: number) {
  useReplays.setState({ comparing: { before, after } });
}

/** Makes a past call again as it was, asking first if it may destroy something. */
export async function replayCall(id: number) {
  await withReplay(id, async (replay) => {
    if (replay.destructive || (replay.unlisted && replay.reachable)) {
      useReplays.setState({ asking: { call: await api.Call(id), replay } });
    } else {
      // What is known of the tool may be older than the server.
      const request = { ...replay.request, unconfirmed: true };
      await sendReplay(await api.Summary(id), { ...replay, request });
    }
  }).catch(toastError);
}

/** What the dialog says of the tool was true of the server as it was. Returns the way to stop looking. */
export const withdrawOutdatedReplay = () =>
  onServerChange((name) => {
    if (useReplays.getState().asking?.replay.request.server !== name) return;
    useReplays.setState({ asking: undefined });
    toastError(changedMeanwhile(name));
  });

export async function sendReplay(past: CallSummary, { request, caveat }: Replay) {
  const { id } = past;
  const tabId = placeId(placeOfCall(past));
  await showCall(past);
  if (caveat) toast(caveat);
  await runRequest({ id: tabId }, request);
  const made = useTabs.getState().tabs.find((tab) => tab.id === tabId)?.callId;
  if (made && made !== id) useReplays.setState(({ earlier }) => ({ earlier: { ...earlier, [made]: id } }));
}

/** An empty server means all of them. */
export async function exportRecording(server: string) {
  try {
    const path = await api.ChooseRecordingPath();
    const count = path && (await withPassphrase(() => api.ExportRecording(server, path)));
    if (count) toast(`Exported ${formatCount(count, "call")}, with secrets masked`);
  } catch (error) {
    toastError(error);
  }
}

export async function openRecording() {
  try {
    const path = await api.ChoosePath("Open a recording", false);
    if (path) toast(`Added ${formatCount(await api.OpenRecording(path), "call")} to the history`);
  } catch (error) {
    toastError(error);
  }
}
