import { useEffect, useState } from "react";
import type { Call } from "@/api";
import { useCall } from "@/state/calls";
import { isPending } from "@/ui";

/** Calls quicker than this go from one result to the next with nothing flashing in between. */
const SLOW_MS = 120;

export function useShownCall(callId: number) {
  const call = useCall(callId);
  const [lastEnded, setLastEnded] = useState<Call>();
  const [slowId, setSlowId] = useState<number>();

  // A huge result from the history takes a while to load, and the last one must dim then too.
  const pending = !call || isPending(call.summary.outcome);
  const ended = pending ? lastEnded : call;
  if (ended !== lastEnded) setLastEnded(ended);

  useEffect(() => {
    if (!pending) return;
    const timer = setTimeout(setSlowId, SLOW_MS, callId);
    return () => clearTimeout(timer);
  }, [pending, callId]);

  const slow = pending && slowId === callId;
  return {
    /** The call that the outcome line speaks of. */
    latest: slow ? call : (ended ?? call),
    /** The call whose result is on screen: this one or, until it ends, the one before. */
    ended,
    stale: ended?.summary.id !== callId,
    slow,
  };
}
