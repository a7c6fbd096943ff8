import { useCallback, useSyncExternalStore } from "react";
import { create } from "zustand";
import { useShallow } from "zustand/react/shallow";
import { api, type ServerView } from "@/api";
import type { Picture } from "@/ui";
import { useLayout } from "./layout";
import { usePartOf } from "./live";
import { ofEachCatalog, serversQuery } from "./servers";
import type { Place } from "./tabs";

/** How often each server's icons have been loaded, so that the missing ones are asked for again. */
export const useIconLoads = create<ReadonlyMap<string, number>>(() => new Map());

export async function loadIcons(server: string) {
  await api.LoadIcons(server);
  useIconLoads.setState((loads) => new Map(loads).set(server, (loads.get(server) ?? 0) + 1), true);
}

const darkSystem = matchMedia("(prefers-color-scheme: dark)");

function followSystem(listener: () => void) {
  darkSystem.addEventListener("change", listener);
  return () => darkSystem.removeEventListener("change", listener);
}

function useTheme() {
  const chosen = useLayout((layout) => layout.theme);
  const system = useSyncExternalStore(followSystem, () => (darkSystem.matches ? "dark" : "light"));
  return chosen === "system" ? system : chosen;
}

const entryIcons = ofEachCatalog(
  async (server) => {
    const revisions = await api.IconRevisions(server);
    return Object.keys(revisions).length > 0 ? revisions : undefined;
  },
  () => undefined, // the catalog's warnings say why
);

/** For each server that has any, the entries that declare icons. */
export const useIconRevisions = () => usePartOf(entryIcons, (all) => all);

const ownIcons = (servers: ServerView[] = []) =>
  new Map(servers.flatMap(({ name, info }) => (info?.icon ? [[name, info.icon]] : [])));

/** Gives the icon that a server declares for itself or for an entry. Go serves it when it is drawn. */
export function useIcons(): (place: Place) => Picture | undefined {
  const servers = usePartOf(serversQuery(), useShallow(ownIcons));
  const listed = useIconRevisions();
  const loads = useIconLoads();
  const theme = useTheme();
  return useCallback(
    (place) => {
      const { server, name } = place;
      const kind = place.kind === "server" ? "" : place.kind;
      const revision = kind ? listed?.get(server)?.[`${kind} ${name}`] : servers.get(server);
      if (!revision) return undefined;
      const query = { server, kind, name, theme, revision: `${revision}.${loads.get(server) ?? 0}` };
      return { src: `/icon?${new URLSearchParams(query)}`, theme };
    },
    [servers, listed, loads, theme],
  );
}
