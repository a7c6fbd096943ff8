import { Group, type GroupProps, Panel } from "react-resizable-panels";
import { RefusedCall } from "@/features/auth";
import { QuestionList } from "@/features/questions";
import { RequestHeader, RequestPane } from "@/features/request";
import { ResponsePane } from "@/features/response";
import { saveServer } from "@/features/servers";
import { Composer } from "@/features/wire";
import { runAction } from "@/state/actions";
import { useLayout } from "@/state/layout";
import type { Tab } from "@/state/tabs";
import { Divider, useSize } from "@/ui";
import { Guard } from "./Guard";
import { useFirstFieldFocus } from "./useFirstFieldFocus";

const narrowestSideBySide = 680;

const remember: GroupProps["onLayoutChanged"] = ({ request }, { isUserInteraction }) => {
  if (isUserInteraction && request) useLayout.setState({ requestShare: request });
};

const retry = () => void runAction("run");

/** A request beside its response, for every kind of tab that makes calls. */
export function CallView({ tab }: { tab: Tab }) {
  const [ref, { width }] = useSize();
  const request = useFirstFieldFocus(tab.id);
  const share = useLayout((layout) => layout.requestShare);
  const stacked = width > 0 && width < narrowestSideBySide;
  const composes = tab.kind === "compose";
  return (
    <div ref={ref} className="flex min-h-0 flex-1 flex-col">
      {!composes && <RequestHeader key={tab.id} tab={tab} />}
      <Group
        orientation={stacked ? "vertical" : "horizontal"}
        onLayoutChanged={remember}
        className="min-h-0 flex-1"
      >
        <Panel id="request" defaultSize={`${share}%`} minSize="20%">
          <section ref={request} aria-label="Request" className="h-full">
            <Guard key={tab.id} pane="request">
              {composes ? <Composer tab={tab} /> : <RequestPane tab={tab} />}
            </Guard>
          </section>
        </Panel>
        <Divider label="Resize the request and the response" />
        <Panel id="response" minSize="20%">
          <section aria-label="Response" className="h-full">
            <Guard key={tab.id} pane="response" resetKey={tab.callId}>
              <ResponsePane
                kind={tab.kind}
                callId={tab.callId}
                questions={<QuestionList server={tab.server} callId={tab.callId ?? 0} />}
                onRetry={retry}
                refusal={(callId, failure) => (
                  <RefusedCall
                    server={tab.server}
                    callId={callId}
                    failure={failure}
                    onRetry={retry}
                    onSave={saveServer}
                  />
                )}
              />
            </Guard>
          </section>
        </Panel>
      </Group>
    </div>
  );
}
