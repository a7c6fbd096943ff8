import { useEffect } from "react";
import type { Call, Replay } from "@/api";
import { showCall } from "@/state/calls";
import { sendReplay, useReplays, withdrawOutdatedReplay } from "@/state/replay";
import { Button, Dialog, DialogFooter } from "@/ui";

const LONGEST_SHOWN = 4000;

const close = () => useReplays.setState({ asking: undefined });

/** It shows the call's arguments, which are masked. The request's are not. */
export function ReplayDialog({ call, replay }: { call: Call; replay: Replay }) {
  const { request, destructive, unlisted } = replay;
  useEffect(withdrawOutdatedReplay, []);
  const closeAnd = (act: () => unknown) => () => {
    close();
    act();
  };
  return (
    <Dialog title={`Replay ${destructive || unlisted}?`} onClose={close}>
      <div className="flex min-h-0 flex-col gap-3 px-5 pb-4">
        <p className="text-muted wrap-anywhere">
          {destructive
            ? `${request.server} marks this tool as destructive.`
            : `This tool is not among those known of ${request.server}, so it may be destructive.`}{" "}
          It will run again with these arguments.
        </p>
        <pre className="mono max-h-48 overflow-auto whitespace-pre-wrap rounded-md border bg-panel px-3 py-2 wrap-anywhere">
          {call.arguments.slice(0, LONGEST_SHOWN)}
          {call.arguments.length > LONGEST_SHOWN && "…"}
        </pre>
      </div>
      <DialogFooter>
        <Button onClick={close}>Cancel</Button>
        <Button onClick={closeAnd(() => showCall(call.summary))}>Edit first</Button>
        <Button variant="primary" onClick={closeAnd(() => sendReplay(call.summary, replay))}>
          Replay
        </Button>
      </DialogFooter>
    </Dialog>
  );
}
