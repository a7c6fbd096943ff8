import { GitCompareArrows, RotateCw } from "lucide-react";
import { actionProps, useAction } from "@/state/actions";
import { compareCalls, replayCall, useReplays } from "@/state/replay";
import { Button, IconButton } from "@/ui";

/** Replays the call on show and, if that was itself a replay, compares it with the earlier run. */
export function ReplayButtons({ callId }: { callId: number }) {
  const earlier = useReplays((state) => state.earlier[callId]);
  useAction("replay", () => replayCall(callId));
  return (
    <span className="flex items-center gap-1">
      {earlier !== undefined && (
        <Button size="sm" icon={GitCompareArrows} onClick={() => compareCalls(earlier, callId)}>
          Compare
        </Button>
      )}
      <IconButton icon={RotateCw} {...actionProps("replay")} />
    </span>
  );
}
