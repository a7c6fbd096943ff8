import { useCallback } from "react";
import { api } from "@/api";
import { documents } from "@/state/documents";
import { useLive } from "@/state/live";
import { FrameList } from "@/widgets/frame-list/FrameList";

const framesOf = (callId: number, from: number, count: number) =>
  api.Frames({ callId, server: "", from, count });

export function useEventCount(callId: number): number | undefined {
  const count = () => framesOf(callId, 0, 0).then(({ total }) => total);
  return useLive(["eventCount", callId], count, { topic: "frames", callId }).data;
}

/** Every frame of one call, live. */
export function Events({ callId }: { callId: number }) {
  const known = useEventCount(callId);
  // biome-ignore lint/correctness/useExhaustiveDependencies: a new count is the sign that frames have arrived.
  const load = useCallback(
    (from: number, count: number) =>
      framesOf(callId, from, count).then(({ total, frames }) => ({ total, rows: frames })),
    [callId, known],
  );
  return (
    <FrameList key={callId} label="Events" load={load} reader={documents} empty="Nothing has been sent." />
  );
}
