import { create } from "zustand";
import type { CallRequest } from "@/api";
import { toast } from "@/ui";
import { placeId, type Tab, useTabs } from "./tabs";

/** What a followed tab does when one of its servers has restarted. */
export interface Followed {
  /** What the tab last ran. A flow has none, since its file says. */
  request?: CallRequest;
  /** A flow's servers. */
  servers?: string[];
  /** The tab's latest call. */
  callId?: number;
}

interface Following {
  /** By the id of the tab. Never saved, so that no launch runs anything by itself. */
  tabs: Record<string, Followed | undefined>;
  /** For each call that following made, the last result before it. */
  earlier: Record<number, number>;
}

export const useFollowing = create<Following>(() => ({ tabs: {}, earlier: {} }));

export const useIsFollowed = (tabId: string | undefined) =>
  useFollowing(({ tabs }) => tabs[tabId ?? ""] !== undefined);

const tabsOf = (server: string) => useTabs.getState().tabs.filter((tab) => tab.server === server);

export function setFollowed(tabId: string, followed: Followed | undefined) {
  useFollowing.setState(({ tabs }) => ({ tabs: { ...tabs, [tabId]: followed } }));
}

/** Follows a renamed server's tabs again, as they were followed before its old name went. */
export function moveFollowing(before: Following, from: string, to: string) {
  for (const tab of tabsOf(from)) {
    const followed = before.tabs[tab.id];
    if (!followed?.request) continue;
    setFollowed(placeId({ ...tab, server: to }), {
      ...followed,
      request: { ...followed.request, server: to },
    });
  }
}

export function stopFollowingCalls(server: string) {
  for (const tab of tabsOf(server)) setFollowed(tab.id, undefined);
}

/** Ends the following of a server's tabs, and of its flows unless another of their servers is `stillWatched`. */
export function stopFollowing(server: string, stillWatched: string[] = []) {
  stopFollowingCalls(server);
  for (const [id, followed] of Object.entries(useFollowing.getState().tabs)) {
    const servers = followed?.servers ?? [];
    if (servers.includes(server) && !servers.some((other) => stillWatched.includes(other)))
      setFollowed(id, undefined);
  }
}

/** What is out of sight must not keep running: a closed tab, or a call that its tab has turned from. */
export function stopFollowingUnseen(tabs: Tab[]) {
  for (const [id, followed] of Object.entries(useFollowing.getState().tabs)) {
    if (!followed) continue;
    const tab = tabs.find((open) => open.id === id);
    if (tab && tab.callId === followed.callId) continue;
    setFollowed(id, undefined);
    if (tab) toast("Stopped following, since the tab no longer shows that call");
  }
}

/** A followed tab follows what was last run in it. */
export function noteRun(tabId: string, request: CallRequest, callId: number) {
  if (useFollowing.getState().tabs[tabId]) setFollowed(tabId, { request, callId });
}

export function noteRerun(before: number, after: number) {
  useFollowing.setState(({ earlier }) => ({ earlier: { ...earlier, [after]: before } }));
}
