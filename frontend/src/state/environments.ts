import { create } from "zustand";
import { api, type CallRequest, type Definition } from "@/api";
import { toastError } from "@/ui";
import { approveProject } from "./approval";
import { runRequest, whenEnded } from "./calls";
import { withPassphrase } from "./passphrase";
import { compareCalls } from "./replay";
import { currentServer, isUnchanged, onServerChange } from "./servers";
import { changedMeanwhile } from "./starting";
import { useTabs } from "./tabs";

/** A tab's request, to be made in two environments. */
export interface Versus {
  tabId: string;
  request: CallRequest;
  /** Set if the tool is marked destructive, or is not listed and so may be. */
  risk?: "destructive" | "unlisted";
}

interface Comparisons {
  /** A request that waits for the user's word. */
  asking?: Versus;
  /** A server whose definitions are compared, and with which environment, if the user has said. */
  definitions?: { server: string; environment?: string };
}

export const useComparisons = create<Comparisons>(() => ({}));

export function riskOf(kind: string, definition: Definition | undefined): Versus["risk"] {
  if (definition?.hints.includes("destructive")) return "destructive";
  return kind === "tool" && !definition ? "unlisted" : undefined;
}

const shownIn = (tabId: string) => useTabs.getState().tabs.find((tab) => tab.id === tabId)?.callId;

/** Makes a call in the picked environment and, once that has answered, in another. Then it opens their diff. */
export async function callInBoth({ tabId, request }: Versus, other: string) {
  const meant = currentServer(request.server);
  if (!(await approveProject().catch(toastError))) return;
  const earlier = shownIn(tabId);
  await runRequest({ id: tabId }, request);
  const first = shownIn(tabId);
  if (!first || first === earlier) return;
  const callOther = async () => {
    if (!(await isUnchanged(request.server, meant))) throw changedMeanwhile(request.server);
    const second = await withPassphrase(() => api.StartCallIn(other, request));
    if (second) compareCalls(first, second);
  };
  whenEnded(first, ({ summary: { outcome } }) => {
    if (["ok", "toolError", "rpcError"].includes(outcome)) return callOther().catch(toastError);
    toastError(
      `Nothing was sent to ${other}, because the call in ${meant?.project?.environment} got no answer.`,
    );
  });
}

/** What the dialog says was true of the server as it was. Returns the way to stop looking. */
export const withdrawOutdatedVersus = () =>
  onServerChange((name) => {
    if (useComparisons.getState().asking?.request.server !== name) return;
    useComparisons.setState({ asking: undefined });
    toastError(changedMeanwhile(name));
  });

export const compareDefinitions = (server: string, environment?: string) =>
  useComparisons.setState({ definitions: { server, environment } });
