import { Panel } from "react-resizable-panels";
import { QuestionList } from "@/features/questions";
import { RequestHeader, RequestPane } from "@/features/request";
import { ResponsePane } from "@/features/response";
import { runAction } from "@/state/actions";
import type { Tab } from "@/state/tabs";
import { useSize } from "@/ui";
import { Guard } from "./Guard";
import { Divider, Split } from "./Split";
import { useFirstFieldFocus } from "./useFirstFieldFocus";

const narrowestSideBySide = 680;

export function ToolView({ tab }: { tab: Tab }) {
  const [ref, { width }] = useSize();
  const request = useFirstFieldFocus(tab.id);
  const stacked = width > 0 && width < narrowestSideBySide;
  return (
    <div ref={ref} className="flex min-h-0 flex-1 flex-col">
      <RequestHeader key={tab.id} tab={tab} />
      <Split name={stacked ? "call-stacked" : "call"} stacked={stacked}>
        <Panel id="request" defaultSize="44%" minSize="20%">
          <section ref={request} aria-label="Request" className="h-full">
            <Guard key={tab.id} pane="request">
              <RequestPane tab={tab} />
            </Guard>
          </section>
        </Panel>
        <Divider label="Resize the request and the response" />
        <Panel id="response" minSize="20%">
          <section aria-label="Response" className="h-full">
            <Guard key={tab.id} pane="response" resetKey={tab.callId}>
              <ResponsePane
                callId={tab.callId}
                questions={<QuestionList server={tab.server} callId={tab.callId ?? 0} />}
                onRetry={() => runAction("run")}
              />
            </Guard>
          </section>
        </Panel>
      </Split>
    </div>
  );
}
