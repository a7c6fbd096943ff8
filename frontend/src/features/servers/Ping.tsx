import { useState } from "react";
import { api } from "@/api";
import { useAction } from "@/state/actions";
import { showCall, useCall } from "@/state/calls";
import { Button, formatDuration, isPending, OutcomeLabel, shownOutcome, toastError } from "@/ui";

/** Times a round trip. 2026-07-28 has no ping, and server/discover is its lightest request. */
export function Ping({ server, revision }: { server: string; revision: string }) {
  const [callId, setCallId] = useState<number>();
  const call = useCall(callId)?.summary;
  const method = revision < "2026-07-28" ? "ping" : "server/discover";
  const ping = () => api.StartCall({ server, method, name: "", arguments: "" }).then(setCallId, toastError);
  useAction("ping", ping);
  return (
    <span className="-my-0.5 ml-3 inline-flex items-center gap-1 align-top">
      <button
        type="button"
        title={`Send ${method}`}
        onClick={ping}
        className="h-6 rounded text-accent hover:underline"
      >
        Ping
      </button>
      <span aria-live="polite" className="flex">
        {call && (
          <Button variant="ghost" size="sm" title="Show the reply" onClick={() => showCall(call)}>
            <OutcomeLabel outcome={shownOutcome(call)} />
            {!isPending(call.outcome) && (
              <span className="font-normal">{formatDuration(call.durationMs)}</span>
            )}
          </Button>
        )}
      </span>
    </span>
  );
}
