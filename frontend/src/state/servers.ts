import { shallow } from "zustand/shallow";
import { api, type Catalog, type ServerView } from "@/api";
import { formatCount } from "@/ui";
import { liveQuery, useLive, usePartOf } from "./live";
import { Query } from "./query";

const options = { topic: "servers", steady: true } as const;
const none: ServerView[] = [];

export const serversQuery = () => liveQuery(api.Servers, [], options);

export const refreshServers = () => serversQuery().refresh();

export const currentServer = (name: string) =>
  serversQuery().snapshot.data?.find((server) => server.name === name);

/** Whether two servers run the same command in the same folder, or have the same URL. */
export const sameTarget = (one?: ServerView, other?: ServerView) =>
  one?.target === other?.target && one?.definition.cwd === other?.definition.cwd;

/** Whether a name still means the very server that it did, with the same settings and secrets. */
const sameServer = (one?: ServerView, other?: ServerView) =>
  one?.revision === other?.revision && one?.generation === other?.generation;

export const differOnlyInName = (one?: ServerView, other?: ServerView) =>
  one?.name !== other?.name &&
  JSON.stringify({ ...one?.definition, name: "" }) === JSON.stringify({ ...other?.definition, name: "" });

/** Whether it is the same server still, asked of the backend, for work that has waited and is about to go on by itself. */
export async function isUnchanged(name: string, was: ServerView | undefined) {
  await refreshServers();
  return sameServer(was, currentServer(name));
}

/** Tells of each server that is edited, renamed, replaced or removed. Returns the way to stop looking. */
export const onServerChange = (listener: (name: string) => void) =>
  serversQuery().onChange((before) => {
    for (const was of before) if (!sameServer(was, currentServer(was.name))) listener(was.name);
  });

export function useServers(): ServerView[] {
  return useLive(api.Servers, [], options).data ?? none;
}

export const useHasServers = () => usePartOf(serversQuery(), (servers = none) => servers.length > 0);

/** Those that can be edited, exported and removed, as a project's cannot. */
export const useSavedServers = () => useServers().filter((server) => !server.project);

/** What a server is called where the project is in sight. */
export const shortName = ({ name, project }: Pick<ServerView, "name" | "project">) => project?.name ?? name;

export function useServer(name: string | undefined): ServerView | undefined {
  return usePartOf(serversQuery(), (servers) => servers?.find((server) => server.name === name));
}

/** What closing a server's connection would do to the work under way, as a clause; or "". */
export function useLossOnClosing(name: string): string {
  const subscriptions = useServer(name)?.subscriptions.length;
  const calls = useLive(api.CallsUnderWay, [name], { topic: "calls" }).data;
  const losses = [
    calls && `cancels ${formatCount(calls, "call")} under way, with any unsent answer`,
    subscriptions && `ends ${formatCount(subscriptions, "subscription")}`,
  ];
  return losses.filter(Boolean).join(", and ");
}

/** The names of the servers that have a history, saved or not. */
export function useRecordedServers(): string[] {
  return (
    useLive(api.RecordedServers, [], { topic: ["frames", "servers"], delayMs: 500, steady: true }).data ?? []
  );
}

/** Those of them that only the history knows. */
export function useUnsavedServers(): string[] {
  const saved = useServers();
  return useRecordedServers().filter((name) => !saved.some((server) => server.name === name));
}

/** A server that is connecting has listed nothing new yet. */
const isSameCatalog = (before: ServerView, now: ServerView) =>
  before.catalogRevision === now.catalogRevision || (now.status === "connecting" && sameServer(before, now));

/**
 * What `fetch` gives for each server's catalog, by the server's name. A catalog can hold thousands of
 * tools, so each revision is asked about once, unless that fails. The map changes only with its values.
 */
export function ofEachCatalog<T>(
  fetch: (server: string) => Promise<T | undefined>,
  onFailure: (error: Error) => T | undefined,
): Query<ReadonlyMap<string, T>> {
  let known = new Map<string, { of?: ServerView; value: T | undefined }>();
  const latest = async (server: ServerView) => {
    const { name } = server;
    const kept = known.get(name);
    if (kept?.of && isSameCatalog(kept.of, server)) return [name, kept] as const;
    const fetched = await fetch(name).then(
      (value) => ({ of: server, value }),
      (error: Error) => ({ value: onFailure(error) }),
    );
    return [name, fetched] as const;
  };
  const query: Query<ReadonlyMap<string, T>> = new Query(async () => {
    known = new Map(await Promise.all((serversQuery().snapshot.data ?? none).map(latest)));
    const now = new Map<string, T>();
    for (const [name, { value }] of known) if (value) now.set(name, value);
    const before = query.snapshot.data;
    return before && shallow(before, now) ? before : now;
  });
  ofCatalogs.push(query);
  return query;
}

const ofCatalogs: Query<unknown>[] = [];

/** Keeps those up to date for as long as the page lives. They are asked for before the servers are drawn. */
export function followCatalogs() {
  serversQuery().subscribe(() => {
    for (const query of ofCatalogs) query.invalidate();
  });
}

export type Catalogs = ReadonlyMap<string, Catalog>;
const noCatalogs: Catalogs = new Map();
const catalogs = ofEachCatalog(api.Catalog, (error): Catalog => ({ entries: [], warnings: [error.message] }));

/** Every server's catalog by the server's name, from the cache while it is disconnected. */
export const useCatalogs = (): Catalogs => usePartOf(catalogs, (all = noCatalogs) => all);

export const useCatalog = (name: string) => usePartOf(catalogs, (all) => all?.get(name));

/** What is to be said of a server's tools, wherever they are counted or found missing. */
export function useToolsCaveats(name: string) {
  const view = useServer(name);
  const incomplete = useCatalog(name)?.toolsIncomplete;
  if (view?.status !== "connected")
    return { afterCount: view?.project ? " · as of its snapshot" : " · as of the last connection" };
  if (!incomplete) return { afterCount: "" };
  return {
    afterCount: " · the list is incomplete",
    whyNone: "Listing this server's tools failed, so they are not known.",
  };
}
