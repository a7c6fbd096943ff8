import { create } from "zustand";
import { api, type Replay } from "@/api";
import { formatCount, toast, toastError } from "@/ui";
import { runRequest, showCall } from "./calls";
import { placeOfCall } from "./kinds";
import { placeId, useTabs } from "./tabs";

interface ReplayState {
  /** A replay that waits for the user's word. */
  asking?: { id: number; replay: Replay };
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
  try {
    const replay = await api.Replay(id);
    if (replay.destructive || (replay.unlisted && replay.reachable)) {
      useReplays.setState({ asking: { id, replay } });
    } else await sendReplay(id, replay);
  } catch (error) {
    toastError(error);
  }
}

export async function sendReplay(id: number, { request }: Replay) {
  const tabId = placeId(placeOfCall(request));
  await showCall({ ...request, id });
  await runRequest({ id: tabId }, request);
  const made = useTabs.getState().tabs.find((tab) => tab.id === tabId)?.callId;
  if (made && made !== id) useReplays.setState(({ earlier }) => ({ earlier: { ...earlier, [made]: id } }));
}

/** An empty server means all of them. */
export function exportRecording(server: string) {
  api
    .ExportRecording(server)
    .then((count) => count && toast(`Exported ${formatCount(count, "call")}, with known secrets masked`))
    .catch(toastError);
}

export async function openRecording() {
  try {
    const path = await api.ChoosePath("Open a recording", false);
    if (path) toast(`Added ${formatCount(await api.OpenRecording(path), "call")} to the history`);
  } catch (error) {
    toastError(error);
  }
}
