import { Activity, Square } from "lucide-react";
import { cancelCall, useCall } from "@/state/calls";
import { placeOfCall } from "@/state/kinds";
import { useLoad } from "@/state/load";
import { keepTab, openTab, useActiveTab } from "@/state/tabs";
import { Button, Visible } from "@/ui";

/** The load tests that run on while their report is not on screen, each with its Cancel. */
export function UnseenLoads() {
  const running = useLoad((state) => state.running);
  const shownId = useActiveTab()?.callId;
  return running.filter((id) => id !== shownId).map((id) => <UnseenLoad key={id} callId={id} />);
}

function UnseenLoad({ callId }: { callId: number }) {
  const call = useCall(callId)?.summary;
  if (!call) return null;
  return (
    <span className="flex min-w-0 items-center rounded bg-accent-soft">
      <button
        type="button"
        title={`${call.name} on ${call.server}`}
        onClick={() => keepTab(openTab(placeOfCall(call)), { callId })}
        className="flex h-5 min-w-0 items-center gap-1.5 px-2 font-medium text-accent"
      >
        <Activity size={13} aria-hidden className="shrink-0" />
        <span className="max-w-56 truncate">
          Load testing <Visible text={call.name} />
        </span>
      </button>
      <Button variant="ghost" size="sm" icon={Square} onClick={() => cancelCall(callId)}>
        Cancel test
      </Button>
    </span>
  );
}
