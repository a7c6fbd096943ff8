import { create } from "zustand";
import { api, type Frame } from "@/api";
import { toast } from "@/ui";
import { showWireLog } from "./layout";

/** The frame that the wire log is to open at, and how often one has been asked for. */
export const useWantedFrame = create<{ placed?: { frame: Frame; position: number }; times: number }>(() => ({
  times: 0,
}));

/** Opens the wire log at the frame of a moment, in Unix microseconds. */
export async function showFrameAt(server: string, at: number) {
  const log = { callId: 0, server, from: 0 };
  const [frame] = (await api.Frames({ ...log, at, count: 1 })).frames;
  if (frame) {
    const { total: position } = await api.Frames({ ...log, before: frame.id, count: 0 });
    useWantedFrame.setState(({ times }) => ({ placed: { frame, position }, times: times + 1 }));
  } else toast("That frame is no longer in the wire log.");
  showWireLog();
}
