import { GitCompareArrows, Repeat2, RotateCw } from "lucide-react";
import { api } from "@/api";
import { actions, itemProps, runAction, useAction } from "@/state/actions";
import { setFollowed, useIsFollowed } from "@/state/following";
import { pastCalls, useLive } from "@/state/live";
import { compareCalls, replayCall, useReplays } from "@/state/replay";
import { withReplay } from "@/state/replayable";
import { type Tab, useActiveTab } from "@/state/tabs";
import { switchWatch } from "@/state/watch";
import { Button, IconButton, Tooltip, toastError } from "@/ui";

async function follow(tab: Tab, callId: number) {
  await withReplay(callId, async ({ request }) => {
    if (request.server !== tab.server)
      throw new Error(`This call was made to ${request.server}: run it here first.`);
    setFollowed(tab.id, { request, callId });
    await switchWatch(tab.server, true);
  });
}

/** Goes once the earlier call is pruned. */
function CompareButton({ earlier, later }: { earlier: number; later: number }) {
  const { error } = useLive(api.Summary, [earlier], pastCalls);
  if (error) return null;
  return (
    <Button size="sm" icon={GitCompareArrows} onClick={() => compareCalls(earlier, later)}>
      Compare
    </Button>
  );
}

/** Follows or replays the call on show and, if that was itself a replay, compares it with the earlier run. */
export function ReplayButtons({ callId }: { callId: number }) {
  const earlier = useReplays((state) => state.earlier[callId]);
  const tab = useActiveTab();
  const followed = useIsFollowed(tab?.id);
  // A chat is followed as a whole.
  const mayFollow = tab?.kind !== "chat";
  useAction(
    "follow",
    () => tab && (followed ? setFollowed(tab.id, undefined) : follow(tab, callId).catch(toastError)),
    mayFollow,
  );
  useAction("replay", () => replayCall(callId));
  return (
    <span className="@container flex flex-1 items-center justify-end gap-1">
      {earlier !== undefined && <CompareButton earlier={earlier} later={callId} />}
      {mayFollow && (
        <Tooltip label={actions.follow.title}>
          <Button
            variant="ghost"
            size="sm"
            icon={Repeat2}
            aria-pressed={followed}
            onClick={() => runAction("follow")}
          >
            Follow
          </Button>
        </Tooltip>
      )}
      <IconButton icon={RotateCw} {...itemProps("replay")} onClick={() => replayCall(callId)}>
        <span className={earlier === undefined ? "@max-[9rem]:hidden" : "@max-[14.5rem]:hidden"}>Replay</span>
      </IconButton>
    </span>
  );
}
