import { useEffect } from "react";
import { useAction } from "@/state/actions";
import { stopFollowingUnseen } from "@/state/following";
import { useActiveServerName, useTabs } from "@/state/tabs";
import {
  editWatch,
  onRestart,
  switchWatch,
  unfollowRedefined,
  unfollowReplaced,
  unfollowUnwatched,
  useWatch,
  useWatchEditor,
} from "@/state/watch";
import { toastError } from "@/ui";
import { FollowedFlows } from "./FollowedFlows";
import { rerunFollowed } from "./rerun";
import { retryAfter } from "./retry";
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
  useEffect(
    () =>
      onRestart((restarted) =>
        retryAfter(restarted, () => rerunFollowed(restarted).catch(toastError)).catch(toastError),
      ),
    [],
  );

  useEffect(() => useTabs.subscribe(({ tabs }) => stopFollowingUnseen(tabs)), []);
  useEffect(unfollowUnwatched, []);
  useEffect(unfollowReplaced, []);
  useEffect(unfollowRedefined, []);
}
