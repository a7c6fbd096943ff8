import { CornerDownRight, CornerLeftUp, PanelTop, Pencil } from "lucide-react";
import { api, type Frame } from "@/api";
import { openRequest, showCall } from "@/state/calls";
import { useLive } from "@/state/live";
import { Button, formatDuration, toastError } from "@/ui";
import type { PlacedFrame } from "@/widgets/frame-list/FrameList";
import { isMessage, isReply } from "@/widgets/frame-list/FrameRow";
import { indented, RAW } from "./raw";

interface FrameToolsProps {
  frame: Frame;
  /** What the list shows, which decides where in it a frame stands. */
  filter: Omit<Parameters<typeof api.Frames>[0], "from" | "count">;
  onShow: (placed: PlacedFrame) => void;
}

async function counterpartOf(frameId: number, server: string): Promise<Frame | null> {
  const id = await api.Counterpart(frameId);
  return (id && (await api.Frames({ callId: 0, server, id, from: 0, count: 1 })).frames[0]) || null;
}

/** The ways on from a frame: to the other half of its exchange, to its call, and into the composer. */
export function FrameTools({ frame, filter, onShow }: FrameToolsProps) {
  const { server } = filter;
  const asks = frame.kind === "request";
  const { data: other } = useLive(counterpartOf, asks || isReply(frame) ? [frame.id, server] : null, {
    topic: asks ? "frames" : undefined,
    callId: frame.callId,
    delayMs: 250,
  });

  const goTo = async (other: Frame) => {
    const { total } = await api.Frames({ ...filter, before: other.id, from: 0, count: 0 });
    onShow({ frame: other, position: total });
  };
  const openCall = async () => showCall((await api.Call(frame.callId)).summary);
  const edit = async () => {
    const { method, arguments: text } = await api.Recompose(frame.id);
    openRequest({ server, method, name: "", arguments: method === RAW ? text : indented(text) });
  };

  return (
    <div className="flex min-h-9 shrink-0 flex-wrap items-center gap-1 border-t px-2 py-1 empty:hidden">
      {other && (
        <Button
          variant="ghost"
          size="sm"
          icon={asks ? CornerDownRight : CornerLeftUp}
          onClick={() => goTo(other).catch(toastError)}
        >
          {asks ? "Reply" : "Request"}
          {other.latencyMs > 0 && (
            <span className="font-normal text-faint">{formatDuration(other.latencyMs)}</span>
          )}
        </Button>
      )}
      {other === null && (
        <span className="px-2 text-faint text-sm">No {asks ? "reply" : "request"} in the log</span>
      )}
      {frame.callId !== 0 && (
        <Button variant="ghost" size="sm" icon={PanelTop} onClick={() => openCall().catch(toastError)}>
          Open call
        </Button>
      )}
      {frame.direction === "out" && (isMessage(frame) || frame.kind === "stray") && (
        <Button size="sm" icon={Pencil} className="ml-auto" onClick={() => edit().catch(toastError)}>
          Edit and send
        </Button>
      )}
    </div>
  );
}
