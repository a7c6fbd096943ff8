import type { ComponentType } from "react";
import { Group, type GroupProps, Panel } from "react-resizable-panels";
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
import { useRoom } from "@/state/room";
import { currentServer } from "@/state/servers";
import { noteView, type ResponseView, type Tab } from "@/state/tabs";
import { Divider, toast, useSize } from "@/ui";
import { ShowsSource } from "@/widgets/content-blocks/BlockView";
import { Guard } from "./Guard";
import { useFirstFieldFocus } from "./useFirstFieldFocus";
import { useFittedPanel } from "./useFittedPanel";

const narrowestSideBySide = 680;

/** In pixels. A response has two bars and six lines; a request has its bar, and a field unless a question waits. */
const least = { tabs: 36, response: 220, request: 100, requestBar: 36 };
const roomyResponse = 280;

type Part = ComponentType<{ tab: Tab }>;

/** The kinds whose request is not a form. */
const parts: Partial<Record<Tab["kind"], { Header?: Part; Pane: Part }>> = {
  compose: { Pane: Composer },
  skill: { Header: SkillHeader, Pane: SkillPane },
};

const remember: GroupProps["onLayoutChanged"] = ({ request }, { isUserInteraction }) => {
  if (isUserInteraction && request) useLayout.setState({ requestShare: request });
};

interface ResponseProps {
  tab: Tab;
  onRetry?: () => void;
  onView?: (view: ResponseView) => void;
}

/** Showing an app would start its server, which coming back to a tab must not do. */
const viewOnReturn = ({ view, server }: Tab) =>
  view === "app" && currentServer(server)?.status !== "connected" ? undefined : view;

export function Response({ tab, onRetry, onView }: ResponseProps) {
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
      firstView={viewOnReturn(tab)}
      onView={onView}
      kind={kind}
      callId={callId}
      questions={<QuestionList server={server} callId={callId ?? 0} />}
      onRetry={retry}
      refusal={refusal}
    />
  );
}

/** Stacked, the request gives way to a response that would be cramped, and wholly to a question. */
function useRequestPanel(callId: number | undefined, stacked: boolean, height: number, share: number) {
  const asking = useQuestions().some((question) => question.callId === callId);
  const yields = stacked && callId !== undefined;
  const size = () => {
    if (!yields) return `${share}%`;
    if (asking) return least.requestBar;
    return Math.min((height * share) / 100, Math.max(least.request, height - roomyResponse));
  };
  return useFittedPanel(size, yields ? `${asking} ${height}` : "");
}

/** A request beside its response, for every kind of tab that makes calls. */
export function CallView({ tab }: { tab: Tab }) {
  const [ref, { width, height }] = useSize();
  const [heading, { height: headingHeight }] = useSize();
  const request = useFirstFieldFocus(tab.id);
  const share = useLayout((layout) => layout.requestShare);
  const stacked = width > 0 && width < narrowestSideBySide;
  const requestPanel = useRequestPanel(tab.callId, stacked, height - headingHeight, share);
  useRoom(least.tabs + headingHeight + least.response + (stacked ? least.request : 0));
  const { Header, Pane } = parts[tab.kind] ?? { Header: RequestHeader, Pane: RequestPane };
  return (
    <div ref={ref} className="flex min-h-0 flex-1 flex-col">
      <div ref={heading} className="shrink-0">
        {Header && <Header key={tab.id} tab={tab} />}
        <WatchNotice server={tab.server} />
        <ChangesNotice server={tab.server} />
      </div>
      <Group
        orientation={stacked ? "vertical" : "horizontal"}
        onLayoutChanged={remember}
        className="min-h-0 flex-1"
      >
        <Panel
          id="request"
          panelRef={requestPanel}
          defaultSize={`${share}%`}
          minSize={stacked ? least.requestBar : "20%"}
        >
          <section ref={request} aria-label="Request" className="flex h-full flex-col overflow-clip">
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
                <Response tab={tab} onView={(view) => noteView(tab.id, view)} />
              </ShowsSource>
            </Guard>
          </section>
        </Panel>
      </Group>
    </div>
  );
}
