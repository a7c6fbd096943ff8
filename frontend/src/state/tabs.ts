import { create } from "zustand";
import type { TabKind } from "./kinds";

export type ResponseView = "result" | "app" | "raw" | "events" | "model";

export interface Tab {
  id: string;
  kind: TabKind;
  /** Empty for a flow, and for the tests. */
  server: string;
  /** A flow's path. Empty for a tab about a whole server. */
  name: string;
  /** The call whose result the tab shows. */
  callId?: number;
  /** How it last showed that call. */
  view?: ResponseView;
  /** Opened only to look: the next tab opened that way takes its place. */
  preview?: boolean;
  /** A server's own tab has shown Bugs, whose run goes on behind its other views. */
  hasBugs?: boolean;
}

export type Place = Pick<Tab, "kind" | "server" | "name">;

export interface TabsState {
  tabs: Tab[];
  activeId?: string;
}

export const useTabs = create<TabsState>(() => ({ tabs: [] }));

export const placeId = ({ kind, server, name }: Place) => JSON.stringify([kind, server, name]);
export const serverPlace = (server: string): Place => ({ kind: "server", server, name: "" });
export const composePlace = (server: string): Place => ({ kind: "compose", server, name: "" });
export const flowPlace = (path: string): Place => ({ kind: "flow", server: "", name: path });
export const testsPlace: Place = { kind: "tests", server: "", name: "" };
export const toolPlace = (server: string, name: string): Place => ({ kind: "tool", server, name });

/** The views that take turns in a server's own tab, in the order of its strip. */
export const serverViews = [
  "server",
  "problems",
  "hosts",
  "bugs",
  "cost",
  "types",
  "changes",
  "compose",
] as const;
export type ServerViewKind = (typeof serverViews)[number];

export const isServerView = ({ kind }: Place) => serverViews.some((view) => view === kind);
export const sharesTab = (one: Place, other: Place) =>
  isServerView(one) && isServerView(other) && one.server === other.server;
export const holdsBugs = (tab: Tab) => tab.kind === "bugs" || tab.hasBugs === true;

export const useActiveTab = () => useTabs(({ tabs, activeId }) => tabs.find((tab) => tab.id === activeId));

export const useActiveServerName = () =>
  useTabs(({ tabs, activeId }) => tabs.find((tab) => tab.id === activeId)?.server || undefined);

export const callShownAt = (place: Place) =>
  useTabs.getState().tabs.find((tab) => tab.id === placeId(place) || sharesTab(tab, place))?.callId;

/** The tab whose first field should get the focus. */
export const useFocusRequest = create<{ tabId?: string }>(() => ({}));

export function openTab(place: Place, { preview = false, focus = false } = {}): string {
  const id = placeId(place);
  useFocusRequest.setState({ tabId: focus ? id : undefined });
  useTabs.setState(({ tabs }) => {
    if (tabs.some((tab) => tab.id === id)) return { activeId: id };
    const shared = tabs.find((tab) => sharesTab(tab, place));
    if (shared) {
      const turned = { ...shared, id, kind: place.kind, preview: false, hasBugs: holdsBugs(shared) };
      return { tabs: tabs.with(tabs.indexOf(shared), turned), activeId: id };
    }
    const opened = { id, kind: place.kind, server: place.server, name: place.name, preview };
    const replaced = preview ? tabs.findIndex((tab) => tab.preview) : -1;
    return { tabs: replaced < 0 ? [...tabs, opened] : tabs.with(replaced, opened), activeId: id };
  });
  return id;
}

/** Marks a tab as worked in, so that it stays open. */
export function keepTab(id: string, changes: Pick<Tab, "callId"> = {}) {
  useTabs.setState((state) => {
    const at = state.tabs.findIndex((tab) => tab.id === id);
    const tab = state.tabs[at];
    if (!tab || (!tab.preview && changes.callId === undefined)) return state;
    return { tabs: state.tabs.with(at, { ...tab, ...changes, preview: false }) };
  });
}

export function noteView(id: string, view: ResponseView) {
  useTabs.setState(({ tabs }) => ({ tabs: tabs.map((tab) => (tab.id === id ? { ...tab, view } : tab)) }));
}

/** Empties the tabs that show a call which is gone. */
export function forgetCall(callId: number) {
  useTabs.setState(({ tabs }) => ({
    tabs: tabs.map((tab) => (tab.callId === callId ? { ...tab, callId: undefined } : tab)),
  }));
}

export function closeTabs(shouldClose: (tab: Tab) => boolean) {
  useTabs.setState(({ tabs, activeId }) => {
    const kept = tabs.filter((tab) => !shouldClose(tab));
    const fromActive = tabs.slice(tabs.findIndex((tab) => tab.id === activeId));
    return { tabs: kept, activeId: (fromActive.find((tab) => kept.includes(tab)) ?? kept.at(-1))?.id };
  });
}

export function stepTab(step: 1 | -1) {
  useTabs.setState(({ tabs, activeId }) => {
    const at = tabs.findIndex((tab) => tab.id === activeId);
    return { activeId: tabs.at((at + step) % tabs.length)?.id };
  });
}

/** Gives a tab another place. A tab that is there already gives way to it. */
export function moveTab(from: string, place: Place) {
  const id = placeId(place);
  useTabs.setState(({ tabs, activeId }) => ({
    tabs: tabs
      .filter((tab) => tab.id === from || (tab.id !== id && !sharesTab(tab, place)))
      .map((tab) => (tab.id === from ? { ...tab, ...place, id } : tab)),
    activeId: activeId === from ? id : activeId,
  }));
}

/** Leaves each server one tab of its own, the active one if it can. Earlier releases had one for each view. */
export function mergeServerTabs(tabs: Tab[], active: Tab | undefined) {
  const ranked = active ? [active, ...tabs] : tabs;
  return tabs.filter((tab) => (ranked.find((other) => sharesTab(other, tab)) ?? tab) === tab);
}

export function moveTabsToServer(from: string, to: string) {
  for (const tab of useTabs.getState().tabs) if (tab.server === from) moveTab(tab.id, { ...tab, server: to });
}
