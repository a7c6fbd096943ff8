import { type ComponentType, useEffect } from "react";
import { Group, type GroupProps, Panel, usePanelRef } from "react-resizable-panels";
import type { Failure } from "@/api";
import { AppView } from "@/features/apps";
import { RefusedCall } from "@/features/auth";
import { ChangesNotice } from "@/features/changes";
import { LoadPane, useIsLoad } from "@/features/load";
import { QuestionList } from "@/features/questions";
import { ReplacedDraft, RequestHeader, RequestPane } from "@/features/request";
import { ResponsePane, RestartButton } from "@/features/response";
import { SkillHeader, SkillPane } from "@/features/skills";
import { WatchNotice } from "@/features/watch";
import { Composer } from "@/features/wire";
import { mayRepeat, retryCall } from "@/state/calls";
import { useLayout } from "@/state/layout";
import { useQuestions } from "@/state/questions";
import { replayCall } from "@/state/replay";
import type { Tab } from "@/state/tabs";
import { Divider, toast, useSize } from "@/ui";
import { ShowsSource } from "@/widgets/content-blocks/BlockView";
import { Guard } from "./Guard";
import { useFirstFieldFocus } from "./useFirstFieldFocus";

const narrowestSideBySide = 680;

type Part = ComponentType<{ tab: Tab }>;

/** The kinds whose request is not a form. */
const parts: Partial<Record<Tab["kind"], { Header?: Part; Pane: Part }>> = {
  compose: { Pane: Composer },
  skill: { Header: SkillHeader, Pane: SkillPane },
};

const remember: GroupProps["onLayoutChanged"] = ({ request }, { isUserInteraction }) => {
  if (isUserInteraction && request) useLayout.setState({ requestShare: request });
};

export function Response({ tab, onRetry }: { tab: Tab; onRetry?: () => void }) {
  const { kind, server, callId } = tab;
  const isLoad = useIsLoad(callId);
  const retry = onRetry ?? (() => void (callId && retryCall(tab, callId)));
  // A call from the history may be old, another program's, or made again since, so it takes a click.
  // So does one that the server had begun to run, and one whose server has changed since.
  const resume = async (refused: number, { code }: Failure) => {
    if (code !== "begun" && (await mayRepeat(server, refused))) await retryCall(tab, refused);
    else toast(`Signed in to ${server}`, { action: { label: "Replay", run: () => replayCall(refused) } });
  };
  const refusal = (refused: number, failure: Failure, offerAgain?: () => void) => (
    <RefusedCall
      server={server}
      callId={refused}
      failure={failure}
      onRetry={offerAgain ?? retry}
      onSignedIn={offerAgain ?? (() => resume(refused, failure))}
    />
  );
  if (callId && isLoad) {
    const restart = <RestartButton server={server} />;
    return <LoadPane key={callId} tabId={tab.id} callId={callId} refusal={refusal} restart={restart} />;
  }
  return (
    <ResponsePane
      app={(call) => <AppView call={call} />}
      kind={kind}
      callId={callId}
      questions={<QuestionList server={server} callId={callId ?? 0} />}
      onRetry={retry}
      refusal={refusal}
    />
  );
}

/** Stacked, the request gives its room to the call's question for as long as that is open. */
function useRoomForQuestion(callId: number | undefined, stacked: boolean) {
  const request = usePanelRef();
  const needed = useQuestions().some((question) => question.callId === callId) && stacked;
  useEffect(() => {
    if (!needed) return;
    request.current?.resize("20%");
    return () => request.current?.resize(`${useLayout.getState().requestShare}%`);
  }, [needed, request]);
  return request;
}

/** A request beside its response, for every kind of tab that makes calls. */
export function CallView({ tab }: { tab: Tab }) {
  const [ref, { width }] = useSize();
  const request = useFirstFieldFocus(tab.id);
  const share = useLayout((layout) => layout.requestShare);
  const stacked = width > 0 && width < narrowestSideBySide;
  const requestPanel = useRoomForQuestion(tab.callId, stacked);
  const { Header, Pane } = parts[tab.kind] ?? { Header: RequestHeader, Pane: RequestPane };
  return (
    <div ref={ref} className="flex min-h-0 flex-1 flex-col">
      {Header && <Header key={tab.id} tab={tab} />}
      <WatchNotice server={tab.server} />
      <ChangesNotice server={tab.server} />
      <Group
        orientation={stacked ? "vertical" : "horizontal"}
        onLayoutChanged={remember}
        className="min-h-0 flex-1"
      >
        <Panel id="request" panelRef={requestPanel} defaultSize={`${share}%`} minSize="20%">
          <section ref={request} aria-label="Request" className="flex h-full flex-col">
            <div className="min-h-0 flex-1">
              <Guard key={tab.id} pane="request">
                <Pane tab={tab} />
              </Guard>
            </div>
            <ReplacedDraft place={tab} />
          </section>
        </Panel>
        <Divider label="Resize the request and the response" />
        <Panel id="response" minSize="20%">
          <section aria-label="Response" className="h-full">
            <Guard key={tab.id} pane="response" resetKey={tab.callId}>
              <ShowsSource value={tab.kind === "skill"}>
                <Response tab={tab} />
              </ShowsSource>
            </Guard>
          </section>
        </Panel>
      </Group>
    </div>
  );
}
