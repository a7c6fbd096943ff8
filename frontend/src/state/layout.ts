import { create } from "zustand";
import { api } from "@/api";
import { kinds } from "./kinds";
import { saveSoon } from "./saving";
import { mergeServerTabs, type Tab, useTabs } from "./tabs";

export type Theme = "system" | "light" | "dark";
export type HistoryScope = "server" | "tool" | "all";

const defaults = {
  theme: "system" as Theme,
  /** In percent. */
  zoom: 100,
  sidebar: true,
  history: true,
  wire: false,
  appLog: false,
  /** Whether the sidebar lists the flows. */
  flows: true,
  /** The same for the chats. */
  chats: true,
  historyScope: "server" as HistoryScope,
  /** In pixels, because the side panes keep their width when the window changes. */
  sidebarWidth: 248,
  historyWidth: 256,
  wireHeight: 540,
  /** The request's part of a tool's view, in percent. */
  requestShare: 44,
  /** Ids of the tree's folded rows. */
  folded: [] as string[],
  /** Ids of places and actions, latest first. */
  recents: [] as string[],
  /** The columns of the Hosts tab, and the host that a result was last viewed as. */
  hosts: ["claude", "openai", "gemini", "vscode", "cursor", "bedrock"],
  modelHost: "claude",
};

type Layout = typeof defaults;

export const useLayout = create<Layout>(() => defaults);

export const showWireLog = () => useLayout.setState({ wire: true });

export function noteRecent(id: string) {
  useLayout.setState(({ recents }) => ({
    recents: [id, ...recents.filter((other) => other !== id)].slice(0, 20),
  }));
}

export function forgetRecent(id: string) {
  useLayout.setState(({ recents }) => ({ recents: recents.filter((other) => other !== id) }));
}

const kindOf = (value: unknown) => Object.prototype.toString.call(value);

const isTab = (tab: Partial<Tab> | null) =>
  [tab?.id, tab?.kind, tab?.server, tab?.name].every((part) => typeof part === "string") &&
  Object.hasOwn(kinds, tab?.kind ?? "");

/** An app never starts with the window: it may be what hung the last page. */
const withSafeView = (tab: Tab): Tab =>
  ["raw", "events", "model"].includes(tab.view ?? "") ? tab : { ...tab, view: undefined };

/** Keeps what is usable of a saved layout, which may be damaged or from another version. */
export function parseLayout(json: string) {
  let saved: Record<string, unknown> = {};
  try {
    saved = { ...JSON.parse(json) };
  } catch {
    // The first launch has saved nothing.
  }
  const layout = Object.entries(defaults).map(([key, fallback]) => [
    key,
    kindOf(saved[key]) === kindOf(fallback) ? saved[key] : fallback,
  ]);
  const tabs: Tab[] = Array.isArray(saved.tabs) ? saved.tabs.filter(isTab).map(withSafeView) : [];
  const active = tabs.find((tab) => tab.id === saved.activeId) ?? tabs[0];
  return {
    layout: Object.fromEntries(layout) as Layout,
    tabs: mergeServerTabs(tabs, active),
    activeId: active?.id,
  };
}

/** Brings back the last layout, and saves every change from then on. */
export async function restoreLayout() {
  const { layout, ...tabs } = parseLayout(await api.Layout());
  useLayout.setState(layout);
  useTabs.setState(tabs);
  const save = () =>
    saveSoon("layout", () =>
      api.SaveLayout(JSON.stringify({ ...useLayout.getState(), ...useTabs.getState() })),
    );
  useLayout.subscribe(save);
  useTabs.subscribe(({ activeId }, before) => {
    if (activeId && activeId !== before.activeId) noteRecent(activeId);
    save();
  });
}
