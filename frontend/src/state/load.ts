import { create } from "zustand";
import type { LoadPlan } from "@/api";
import { api, type CallRequest, type Definition } from "@/api";
import { toastError } from "@/ui";
import { whenEnded } from "./calls";
import { withReplay } from "./replayable";
import { onServerChange } from "./servers";
import { changedMeanwhile, withServer } from "./starting";
import { keepTab } from "./tabs";

/** A tab's request, waiting for the user to say how often to make it. */
export interface LoadOffer {
  tabId: string;
  request: CallRequest;
  /** Undefined for a tool that is not listed. */
  definition?: Definition;
}

interface LoadState {
  offer?: LoadOffer;
  plan: LoadPlan;
  /** The calls of this window's tests that have not ended. */
  running: number[];
}

export const useLoad = create<LoadState>(() => ({
  running: [],
  plan: { calls: 100, concurrency: 10 },
}));

/** Offers a past test's request again, whatever its tab's draft holds by now. */
export async function offerLoadAgain(tabId: string, callId: number) {
  await withReplay(callId, async ({ request }) => {
    const definition = await api.Definition(request.server, "tool", request.name).catch(() => undefined);
    useLoad.setState({ offer: { tabId, request, definition } });
  });
}

/** An offer holds for the server as it was. Returns the way to stop looking. */
export const withdrawOutdatedOffer = () =>
  onServerChange((name) => {
    if (useLoad.getState().offer?.request.server !== name) return;
    useLoad.setState({ offer: undefined });
    toastError(changedMeanwhile(name));
  });

/** Starts a load test, and turns its tab to it. */
export async function startLoad({ tabId, request }: LoadOffer, plan: LoadPlan) {
  const callId = await withServer(request.server, () => api.StartLoad(request, plan));
  useLoad.setState({ offer: undefined, plan });
  if (!callId) return;
  keepTab(tabId, { callId });
  useLoad.setState(({ running }) => ({ running: [...running, callId] }));
  whenEnded(callId, () =>
    useLoad.setState(({ running }) => ({ running: running.filter((id) => id !== callId) })),
  );
}
