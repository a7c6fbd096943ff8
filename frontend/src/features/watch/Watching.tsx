import { useEffect, useRef } from "react";
import { useAction } from "@/state/actions";
import { stopFollowingUnseen } from "@/state/following";
import { useActiveServerName, useTabs } from "@/state/tabs";
import {
  editWatch,
  switchWatch,
  unfollowReplaced,
  unfollowUnwatched,
  useWatch,
  useWatchEditor,
  useWatches,
} from "@/state/watch";
import { toastError } from "@/ui";
import { FollowedFlows } from "./FollowedFlows";
import { rerunFollowed } from "./rerun";
import { WatchDialog } from "./WatchDialog";

/** Watch's actions and dialog, and the reruns after each restart. Mounted once. */
export function Watching() {
  const { editing } = useWatchEditor();
  const edited = useWatch(editing?.server);
  const active = useWatch(useActiveServerName());
  useAction("watch", () => active && switchWatch(active.server, !active.settings.on), active !== undefined);
  useAction("watchSettings", () => active && editWatch(active.server), active !== undefined);
  useReruns();
  return (
    <>
      <FollowedFlows />
      {edited && <WatchDialog watch={edited} reason={editing?.reason} />}
    </>
  );
}

function useReruns() {
  const watches = useWatches();
  const seen = useRef(new Map<string, number>());
  useEffect(() => {
    for (const { server, restarts } of watches) {
      if (restarts > (seen.current.get(server) ?? restarts)) rerunFollowed(server).catch(toastError);
      seen.current.set(server, restarts);
    }
  }, [watches]);

  useEffect(() => useTabs.subscribe(({ tabs }) => stopFollowingUnseen(tabs)), []);
  useEffect(unfollowUnwatched, []);
  useEffect(unfollowReplaced, []);
}
