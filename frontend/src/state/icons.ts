import { useCallback, useSyncExternalStore } from "react";
import { create } from "zustand";
import { api } from "@/api";
import type { Picture } from "@/ui";
import { useLayout } from "./layout";
import { useLive } from "./live";
import { useServers } from "./servers";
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

type Revisions = Record<string, string>;
const fetched = new Map<string, { revision: string; icons: Promise<Revisions> }>();

// As with a catalog, each revision crosses the bridge once.
function revisionsOf(name: string, revision: string): Promise<Revisions> {
  const known = fetched.get(name);
  if (known?.revision === revision) return known.icons;
  const icons = api.IconRevisions(name).catch(() => ({})); // the catalog's warnings say why
  fetched.set(name, { revision, icons });
  return icons;
}

async function allRevisions(servers: (readonly [string, string])[]) {
  return new Map(
    await Promise.all(
      servers.map(async ([name, revision]) => [name, await revisionsOf(name, revision)] as const),
    ),
  );
}

/** For each server, the entries that declare icons. */
export function useIconRevisions() {
  const revisions = useServers().map((server) => [server.name, server.catalogRevision] as const);
  return useLive(allRevisions, [revisions], { keepPrevious: true }).data;
}

/** Gives the icon that a server declares for itself or for an entry. Go serves it when it is drawn. */
export function useIcons(): (place: Place) => Picture | undefined {
  const servers = useServers();
  const listed = useIconRevisions();
  const loads = useIconLoads();
  const theme = useTheme();
  return useCallback(
    (place) => {
      const { server, name } = place;
      const kind = place.kind === "server" ? "" : place.kind;
      const revision = kind
        ? listed?.get(server)?.[`${kind} ${name}`]
        : servers.find((view) => view.name === server)?.info?.icon;
      if (!revision) return undefined;
      const query = { server, kind, name, theme, revision: `${revision}.${loads.get(server) ?? 0}` };
      return { src: `/icon?${new URLSearchParams(query)}`, theme };
    },
    [servers, listed, loads, theme],
  );
}
