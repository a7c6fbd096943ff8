import { useEffect, useRef } from "react";
import { create } from "zustand";

export interface Action {
  title: string;
  group: "Call" | "Server" | "Flow" | "Go to" | "View";
  keys?: string;
}

const table = {
  run: { title: "Run", group: "Call", keys: "Mod+Enter" },
  cancel: { title: "Cancel call", group: "Call", keys: "Escape" },
  copyCommand: { title: "Copy as patchbay command", group: "Call", keys: "Mod+Shift+C" },
  replay: { title: "Replay the call as it was", group: "Call" },
  follow: { title: "Follow: run again when the server changes", group: "Call" },
  loadTest: { title: "Load test", group: "Call" },
  exportRecording: { title: "Export this server's calls as a recording", group: "Call" },
  exportHistory: { title: "Export all calls as a recording", group: "Call" },
  openRecording: { title: "Open a recording", group: "Call" },
  find: { title: "Search the result", group: "Call", keys: "Mod+F" },
  saveRequest: { title: "Save to a flow", group: "Call", keys: "Mod+S" },
  save: { title: "Save the result", group: "Call", keys: "Mod+Shift+S" },
  addServer: { title: "Add server", group: "Server", keys: "Mod+N" },
  addDemo: { title: "Try the demo server", group: "Server" },
  importFile: { title: "Import a file", group: "Server" },
  importInstalled: { title: "Import from installed hosts", group: "Server" },
  exportServers: { title: "Export servers", group: "Server" },
  tapServers: { title: "Tap a host", group: "Server" },
  editServer: { title: "Edit server", group: "Server", keys: "Mod+E" },
  connect: { title: "Connect server", group: "Server", keys: "Mod+R" },
  disconnect: { title: "Disconnect server", group: "Server" },
  signIn: { title: "Sign in to server", group: "Server" },
  signOut: { title: "Sign out of server", group: "Server" },
  removeServer: { title: "Remove server", group: "Server" },
  ping: { title: "Ping server", group: "Server" },
  watch: { title: "Watch: restart when its files change", group: "Server" },
  watchSettings: { title: "Watch settings", group: "Server" },
  problems: { title: "Show problems", group: "Server", keys: "Mod+Shift+M" },
  changes: { title: "Show changed definitions", group: "Server" },
  cost: { title: "Show token cost", group: "Server" },
  types: { title: "Show TypeScript types", group: "Server" },
  compose: { title: "Compose a message", group: "Server", keys: "Mod+Shift+N" },
  newFlow: { title: "New flow", group: "Flow" },
  runFolder: { title: "Run all flows", group: "Flow" },
  flowFolder: { title: "Choose the folder of flows", group: "Flow" },
  addStep: { title: "Add a step", group: "Flow", keys: "Mod+I" },
  undo: { title: "Undo", group: "Flow", keys: "Mod+Z" },
  redo: { title: "Redo", group: "Flow", keys: "Mod+Shift+Z" },
  tidy: { title: "Lay the flow out afresh", group: "Flow" },
  palette: { title: "Search everything", group: "Go to", keys: "Mod+K" },
  filter: { title: "Filter tools", group: "Go to", keys: "Mod+P" },
  question: { title: "Go to the waiting question", group: "Go to", keys: "Mod+G" },
  nextTab: { title: "Next tab", group: "Go to", keys: "Ctrl+Tab" },
  previousTab: { title: "Previous tab", group: "Go to", keys: "Ctrl+Shift+Tab" },
  closeTab: { title: "Close tab", group: "View", keys: "Mod+W" },
  closeOtherTabs: { title: "Close other tabs", group: "View" },
  toggleSidebar: { title: "Show or hide servers", group: "View", keys: "Mod+B" },
  toggleHistory: { title: "Show or hide history", group: "View", keys: "Mod+Shift+H" },
  toggleWire: { title: "Show or hide the wire log", group: "View", keys: "Mod+J" },
  themeSystem: { title: "Theme: follow the system", group: "View" },
  themeLight: { title: "Theme: light", group: "View" },
  themeDark: { title: "Theme: dark", group: "View" },
  help: { title: "Keyboard shortcuts", group: "View", keys: "Mod+/" },
} satisfies Record<string, Action>;

export type ActionId = keyof typeof table;

/** The one table behind the keys, the palette, menus, tooltips and help. */
export const actions: Record<ActionId, Action> = table;
export const actionIds = Object.keys(table) as ActionId[];

/** Who can carry out each action at the moment. The latest to offer does. */
export const useHandlers = create<Partial<Record<ActionId, (() => void)[]>>>(() => ({}));

/** Reports whether anything on screen could carry the action out. */
export function runAction(id: ActionId): boolean {
  const handler = useHandlers.getState()[id]?.at(-1);
  handler?.();
  return handler !== undefined;
}

/** Offers to carry out an action for as long as the component is mounted and `enabled`. */
export function useAction(id: ActionId, run: () => unknown, enabled = true) {
  const latest = useRef(run);
  latest.current = run;
  useEffect(() => {
    if (!enabled) return;
    const handler = () => void latest.current();
    useHandlers.setState((all) => ({ [id]: [...(all[id] ?? []), handler] }));
    return () => useHandlers.setState((all) => ({ [id]: all[id]?.filter((other) => other !== handler) }));
  }, [id, enabled]);
}

// One function for each action, so that its button need not be redrawn with its parent.
const runners = new Map(actionIds.map((id) => [id, () => void runAction(id)]));

/** Props that make an IconButton stand for an action. */
export function actionProps(id: ActionId) {
  return { label: actions[id].title, keys: actions[id].keys, onClick: runners.get(id) };
}
