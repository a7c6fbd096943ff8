import { RefusedCall } from "@/features/auth";
import { type CallSlot, FlowPane, runAsTyped } from "@/features/flows";
import { QuestionList } from "@/features/questions";
import { ResponsePane } from "@/features/response";
import { WatchNotice } from "@/features/watch";
import { toast } from "@/ui";
import { Guard } from "./Guard";

// A run repeats the steps that were not refused too, and the file may have changed, so it takes a click.
const offerRun = (server: string, path: string) =>
  toast(`Signed in to ${server}`, { action: { label: "Run the flow", run: () => runAsTyped([path]) } });

/** A flow, whose steps show their calls as any other tab does. None has Retry: a step cannot run alone. */
export function FlowTab({ path }: { path: string }) {
  const call: CallSlot = ({ id, peer, action }, callId, caseId) => (
    <Guard pane="response" resetKey={callId}>
      <ResponsePane
        kind={action === "method" ? "compose" : action === "ask" ? "tool" : action}
        callId={callId}
        step={{ path, id, caseId }}
        questions={<QuestionList server={peer} callId={callId} />}
        refusal={(refusedId, failure) => (
          <RefusedCall
            server={peer}
            callId={refusedId}
            failure={failure}
            onSignedIn={() => offerRun(peer, path)}
          />
        )}
      />
    </Guard>
  );
  return (
    <FlowPane
      path={path}
      call={call}
      notice={(server, named) => <WatchNotice key={server} server={server} named={named} />}
    />
  );
}
