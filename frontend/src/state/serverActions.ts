import { Cable, Copy, GitCompareArrows, Pencil, Plug, Share, Trash2, Unplug } from "lucide-react";
import { create } from "zustand";
import { api, type Server, type ServerView } from "@/api";
import { type MenuItem, toast, toastError } from "@/ui";
import { actions, itemProps } from "./actions";
import { revokeTokens } from "./auth";
import { type Draft, draftsOf, forgetDrafts, moveDrafts } from "./drafts";
import { compareDefinitions } from "./environments";
import { moveFollowing, useFollowing } from "./following";
import { keepingForRun, withPassphrase } from "./passphrase";
import { copyPath } from "./project";
import { bringDraftBack } from "./replacedDrafts";
import { saveNow } from "./saving";
import { currentServer, differOnlyInName, refreshServers, serversQuery } from "./servers";
import { withServer } from "./starting";
import {
  closeTabs,
  forgetCall,
  moveTabsToServer,
  openTab,
  placeId,
  serverPlace,
  type Tab,
  useTabs,
} from "./tabs";
import { startExport, startTap } from "./transfer";

/** The open dialog: the paste box, or the full form, whose previousName is empty for a new server. */
export const useEditor = create<{ editing?: "paste" | { server: Server; previousName: string } }>(() => ({}));

export const startAdding = () => useEditor.setState({ editing: "paste" });
export const editNewServer = (server: Server) =>
  useEditor.setState({ editing: { server, previousName: "" } });
export const stopEditing = () => useEditor.setState({ editing: undefined });

/** The listed definition will not do: it masks the harmless values that an earlier release sealed. */
export function editSavedServer(name: string) {
  api
    .Editable(name)
    .then((server) => useEditor.setState({ editing: { server, previousName: name } }), toastError);
}

export const isLive = ({ status }: ServerView) => status === "connected" || status === "connecting";

export function connect(name: string) {
  withServer(name, () => api.Connect(name)).catch(toastError);
}

export function disconnect(name: string) {
  api.Disconnect(name).catch(toastError);
}

async function showNewServer(name: string) {
  await refreshServers();
  openTab(serverPlace(name));
  connect(name);
}

export function addDemo() {
  stopEditing();
  api.AddDemo().then(showNewServer).catch(toastError);
}

/** Saves a server, though not over another revision than one given. Resolves to false if the user backs out at the passphrase. */
export async function storeServer(server: Server, previousName: string, revision?: string) {
  const request = { previousName, server, keepForRun: false, revision };
  // Drafts still waiting to be saved carry the previous name.
  await saveNow();
  const saved = await withPassphrase(
    () => api.SaveServer(request),
    [
      keepingForRun(request),
      {
        label: "Store as plain text",
        detail: "Marks these secrets plain. Whoever reads the data folder can see them.",
        choose: async () => {
          request.server = {
            ...server,
            secret: [],
            plain: [...server.plain, ...(await api.SealedLabels(server))],
          };
        },
      },
    ],
  );
  if (saved?.notice) toast(saved.notice);
  void revokeTokens();
  return saved !== undefined;
}

/** Stores a server, closes its dialog and shows what has changed. Resolves to false if the user backs out. */
export async function saveServer(server: Server, previousName = "", reconnect = false) {
  const before = currentServer(previousName);
  const following = useFollowing.getState();
  // While the passphrase is asked for, the masks may come to stand for another server's secrets.
  if (!(await storeServer(server, previousName, before?.revision))) return false;
  stopEditing();
  if (!previousName) return showNewServer(server.name).then(() => true);
  await refreshServers();
  const tookRemovedName = previousName !== server.name && currentServer(server.name)?.generation;
  // The removed server's work has been set aside, and would pass for this one's in the tabs that it left.
  if (tookRemovedName) closeTabs((tab) => tab.server === server.name);
  moveDrafts(previousName, server.name);
  if (differOnlyInName(before, currentServer(server.name)))
    moveFollowing(following, previousName, server.name);
  moveTabsToServer(previousName, server.name);
  if (previousName !== server.name) await forgetOthersCalls(server.name);
  if (reconnect) connect(server.name);
  return true;
}

/** After a rename, a server's tabs may show calls that are filed under another name. */
async function forgetOthersCalls(server: string) {
  for (const { server: owner, callId } of useTabs.getState().tabs) {
    if (owner !== server || !callId) continue;
    const call = await api.Summary(callId).catch(() => undefined);
    if (call?.server !== server) forgetCall(callId);
  }
}

/** The removed servers that Undo is bringing back. */
const restoring = new Set<string>();

/** The removal that left the drafts under a name, until another server takes that name. */
const draftsLeftBy = new Map<string, string>();

/** Follows the store, where a new server does not inherit the secrets in a namesake's drafts. Returns the way to stop. */
export const forgetNamesakesDrafts = () =>
  serversQuery().onChange((before, now) => {
    for (const { name, generation } of now) {
      const known = before.some((was) => was.name === name && was.generation === generation);
      if (known || restoring.has(name)) continue;
      forgetDrafts(name);
      draftsLeftBy.delete(name);
    }
  });

/** Gives the name that it has now. */
async function restoreServer(name: string, removal: string, drafts: Draft[]) {
  restoring.add(name);
  try {
    // A namesake's draft that is still waiting would be saved over this server's.
    await saveNow();
    const restored = await api.RestoreServer(name, removal);
    if (restored.notice) toast(restored.notice);
    await refreshServers();
    if (draftsLeftBy.get(restored.name) !== removal) {
      forgetDrafts(restored.name); // those in memory may be another's
      for (const draft of drafts) await bringDraftBack({ ...draft.place, server: restored.name }, draft);
    }
    draftsLeftBy.delete(restored.name);
    return restored.name;
  } finally {
    restoring.delete(name);
  }
}

export async function removeServer(name: string) {
  const { tabs, activeId } = useTabs.getState();
  const closed = tabs.filter((tab) => tab.server === name);
  const drafts = draftsOf(name);
  const undo = async (removal: string) => {
    const server = await restoreServer(name, removal, drafts);
    // Under another name its tabs show no call, since the calls may be filed under the server that took its own.
    const renamed = ({ kind, name }: Tab): Tab => ({
      kind,
      server,
      name,
      id: placeId({ kind, server, name }),
    });
    const reopened = server === name ? closed : closed.map(renamed);
    const active = reopened[closed.findIndex((tab) => tab.id === activeId)];
    useTabs.setState((now) => ({
      tabs: [...now.tabs.filter((tab) => tab.server !== server), ...reopened],
      activeId: active?.id ?? now.activeId ?? reopened[0]?.id,
    }));
  };
  // Undo brings back the drafts that are stored by now.
  await saveNow();
  const released = await api.RemoveServer(name).catch(toastError);
  if (!released) return;
  draftsLeftBy.set(name, released.removal);
  closeTabs((tab) => tab.server === name);
  const action = { label: "Undo", run: () => undo(released.removal).catch(toastError) };
  const undoable = { action, subject: released.removal };
  if (released.signedOut) {
    toast(`Removed ${name} and signed out. Undo restores the server, not the sign-in.`, undoable);
  } else {
    toast(`Removed ${name}`, undoable);
    if (released.notice) toast(released.notice, { failed: released.failed });
  }
  await revokeTokens();
}

export function serverMenu(view: ServerView): MenuItem[] {
  const { name, project } = view;
  const link = isLive(view)
    ? { label: actions.disconnect.title, icon: Unplug, onSelect: () => disconnect(name) }
    : { ...itemProps("connect"), icon: Plug, onSelect: () => connect(name) };
  if (project) {
    const comparisons = project.others.map((other) => ({
      label: `Compare definitions with ${other}`,
      icon: GitCompareArrows,
      onSelect: () => compareDefinitions(name, other),
    }));
    const file = {
      label: "Copy the path of patchbay.yaml",
      icon: Copy,
      onSelect: () => copyPath(project.file),
    };
    return [link, ...comparisons, file];
  }
  return [
    link,
    { ...itemProps("editServer"), icon: Pencil, onSelect: () => editSavedServer(name) },
    { label: "Export", icon: Share, onSelect: () => startExport([name]) },
    { label: "Tap a host", icon: Cable, onSelect: () => startTap([name]) },
    { label: actions.removeServer.title, icon: Trash2, danger: true, onSelect: () => removeServer(name) },
  ];
}
