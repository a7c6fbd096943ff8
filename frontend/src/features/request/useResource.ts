import { useEffect, useEffectEvent } from "react";
import { create } from "zustand";
import { api, type CallRequest } from "@/api";
import { latestRequest, requestFor, runRequest, startCall, useCall, whenEnded } from "@/state/calls";
import { hasUri } from "@/state/kinds";
import { pastCalls, useLive } from "@/state/live";
import { useServer } from "@/state/servers";
import { keepTab, type Tab } from "@/state/tabs";
import { isPending, toastError } from "@/ui";

const toExpand = (tab: Tab, argumentsJson: string): [CallRequest] | null =>
  tab.kind === "template" ? [requestFor(tab, argumentsJson)] : null;

/** The URI that a tab's arguments lead to, and the subscription to it, if there is one. */
export function useResource(tab: Tab, argumentsJson: string) {
  const { data: expanded, error } = useLive(api.ResourceURI, toExpand(tab, argumentsJson), {
    keepPrevious: true,
  });
  const uri = tab.kind === "template" ? expanded : tab.name;
  const subscriptions = useServer(tab.server)?.subscriptions;
  const subscription = hasUri(tab) ? subscriptions?.find((followed) => followed.uri === uri) : undefined;
  return { uri, error, subscription };
}

/** The URI to show, which must not give away what a password box hides. */
export function useShownUri(tab: Tab, argumentsJson: string) {
  const { data: masked } = useLive(api.MaskedURI, toExpand(tab, argumentsJson), {
    ...pastCalls,
    keepPrevious: true,
  });
  return tab.kind === "template" ? masked : tab.name;
}

/** By tab, the arguments that led to each URI that it has subscribed to. They may hold a password, so they are never saved. */
const useSubscribedWith = create<Record<string, Record<string, string>>>(() => ({}));

async function noteSubscribed(tab: Tab, argumentsJson: string) {
  const uri = await api.ResourceURI(requestFor(tab, argumentsJson));
  useSubscribedWith.setState((all) => ({ [tab.id]: { ...all[tab.id], [uri]: argumentsJson } }));
}

/** The arguments of a template's subscriptions that go on, although its form now leads to another URI. */
export function useEarlierSubscriptions(tab: Tab, uriNow: string | undefined): string[] {
  const subscribedWith = useSubscribedWith((all) => all[tab.id]);
  const subscriptions = useServer(tab.server)?.subscriptions ?? [];
  return subscriptions.flatMap(({ uri }) => (uri === uriNow ? [] : (subscribedWith?.[uri] ?? [])));
}

/** A refusal takes the place of the tab's result. A new subscription starts with a read. */
export async function setSubscribed(tab: Tab, argumentsJson: string, subscribed: boolean) {
  const read = requestFor(tab, argumentsJson);
  const method = subscribed ? "resources/subscribe" : "resources/unsubscribe";
  const callId = await startCall({ ...read, method }).catch(toastError);
  if (!callId) return;
  if (subscribed && tab.kind === "template") await noteSubscribed(tab, argumentsJson).catch(toastError);
  await new Promise<void>((resolve) =>
    whenEnded(callId, ({ summary }) => {
      if (summary.outcome !== "ok") keepTab(tab.id, { callId });
      else if (subscribed) void runRequest(tab, read);
      resolve();
    }),
  );
}

// Every read enters the history, so a flood of updates is gathered into few.
const gatherMs = 250;
const updatesRead = new Map<string, number>();

/** Reads a subscribed resource again when it changes, or on coming back to it if it has changed meanwhile. */
export function useLiveUpdates(tab: Tab, argumentsJson: string, loaded: boolean) {
  const { uri, subscription } = useResource(tab, argumentsJson);
  const call = useCall(tab.callId);
  const key = JSON.stringify([tab.id, uri]);
  const idle = loaded && (!tab.callId || (call !== undefined && !isPending(call.summary.outcome)));
  const read = useEffectEvent(() => {
    updatesRead.set(key, subscription?.updates ?? 0);
    // The draft's _meta may be half typed.
    const meta = latestRequest(tab)?.meta;
    void runRequest(tab, { ...requestFor(tab, argumentsJson), meta, automatic: true });
  });
  const seen = updatesRead.get(key) ?? 0;
  // A subscription outlasts a crash, and a read would start the server again unasked.
  const connected = useServer(tab.server)?.status === "connected";
  const behind = idle && connected && subscription !== undefined && subscription.updates !== seen;
  // biome-ignore lint/correctness/useExhaustiveDependencies: an update may come during the read that moved `seen`.
  useEffect(() => {
    if (!behind) return;
    const timer = setTimeout(read, gatherMs);
    return () => clearTimeout(timer);
  }, [behind, seen]);
}
