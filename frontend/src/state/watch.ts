import { create } from "zustand";
import { ApiError, api, type WatchState } from "@/api";
import { toastError } from "@/ui";
import { stopFollowing, stopFollowingCalls } from "./following";
import { liveQuery, useLive } from "./live";
import { withPassphrase } from "./passphrase";
import { onServerChange } from "./servers";
import { withServer } from "./starting";

const options = { topic: "servers", steady: true } as const;
const none: WatchState[] = [];

export const useWatch = (server: string | undefined) =>
  useLive(api.Watches, [], options).data?.find((watch) => watch.server === server);

/** The server whose Watch settings are open, and why they opened by themselves. */
export const useWatchEditor = create<{ editing?: { server: string; reason?: string } }>(() => ({}));

export const editWatch = (server: string, reason?: string) =>
  useWatchEditor.setState({ editing: { server, reason } });

const watchesQuery = () => liveQuery(api.Watches, [], options);

const currentWatches = () => watchesQuery().snapshot.data ?? none;

/** Without Watch nothing runs again, so no tab may look as if it would. */
export function unfollow(server: string) {
  const others = currentWatches().filter((watch) => watch.settings.on && watch.server !== server);
  stopFollowing(
    server,
    others.map((watch) => watch.server),
  );
}

export const isBusy = ({ phase }: WatchState) => phase === "building" || phase === "restarting";

/** Tells of each server that Watch has restarted. Returns the way to stop looking. */
export const onRestart = (listener: (restarted: WatchState) => void) =>
  watchesQuery().onChange((before, now) => {
    for (const watch of now)
      if (before.some((was) => was.server === watch.server && was.restarts < watch.restarts)) listener(watch);
  });

/** Ends following when a Watch goes off, whoever turned it off. Returns the way to stop looking. */
export const unfollowUnwatched = () =>
  watchesQuery().onChange((before, now) => {
    for (const { server, settings } of now)
      if (!settings.on && before.some((was) => was.server === server && was.settings.on)) unfollow(server);
  });

/** A followed call was meant for one server, and not for whatever has its name later. */
export const unfollowReplaced = () => onServerChange(stopFollowing);

/** The same for a flow's own server. The flow itself says where its calls go, so it stays followed. */
export const unfollowRedefined = () =>
  watchesQuery().onChange((before, now) => {
    for (const { server, version } of before)
      if (version && !now.some((watch) => watch.server === server && watch.version === version))
        stopFollowingCalls(server);
  });

/** Saves the settings, and connects a server that is to be watched. */
export async function saveWatch(server: string, settings: WatchState["settings"]) {
  const saved = await withPassphrase(() => api.SetWatch(server, settings).then(() => true));
  if (saved && settings.on) withServer(server, () => api.Connect(server)).catch(toastError);
  else unfollow(server);
}

/** Turns Watch on or off, and opens its settings if the server's sources cannot be found. */
export async function switchWatch(server: string, on: boolean) {
  const watch = currentWatches().find((one) => one.server === server);
  if (!watch) return unfollow(server);
  if (watch.settings.on === on) return;
  await saveWatch(server, { ...watch.settings, on }).catch((error) => {
    if (error instanceof ApiError && error.code === "notFound") editWatch(server, error.message);
    else {
      if (on) unfollow(server);
      toastError(error);
    }
  });
}
