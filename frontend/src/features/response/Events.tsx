import { useCallback } from "react";
import { api } from "@/api";
import { useCallDocuments } from "@/state/documents";
import { useLive } from "@/state/live";
import { FrameList } from "@/widgets/frame-list/FrameList";

export const framesOf = (callId: number, from: number, count: number) =>
  api.Frames({ callId, server: "", from, count });

export function useEventCount(callId: number): number | undefined {
  return useLive(framesOf, [callId, 0, 0], { topic: "frames", callId }).data?.total;
}

/** Every frame of one call, live. */
export function Events({ callId }: { callId: number }) {
  const known = useEventCount(callId);
  const documents = useCallDocuments();
  // biome-ignore lint/correctness/useExhaustiveDependencies: a new count means that frames have arrived, and a new reader that they were rewritten.
  const load = useCallback(
    (from: number, count: number) =>
      framesOf(callId, from, count).then(({ total, frames }) => ({ total, rows: frames })),
    [callId, known, documents],
  );
  return (
    <FrameList key={callId} label="Events" load={load} reader={documents} empty="Nothing has been sent." />
  );
}
