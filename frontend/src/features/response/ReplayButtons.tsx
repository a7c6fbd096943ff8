import { GitCompareArrows, Repeat2, RotateCw } from "lucide-react";
import { actions, itemProps, runAction, useAction } from "@/state/actions";
import { setFollowed, useIsFollowed } from "@/state/following";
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
    <span className="flex items-center gap-1">
      {earlier !== undefined && (
        <Button size="sm" icon={GitCompareArrows} onClick={() => compareCalls(earlier, callId)}>
          Compare
        </Button>
      )}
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
      <IconButton icon={RotateCw} {...itemProps("replay")} onClick={() => replayCall(callId)} />
    </span>
  );
}
