import { Play } from "lucide-react";
import { type ReactNode, useRef, useState } from "react";
import type { CallSummary } from "@/api";
import { actions, useAction } from "@/state/actions";
import { useCall } from "@/state/calls";
import { useCallDocuments } from "@/state/documents";
import { useRoom } from "@/state/room";
import type { StepAddress } from "@/state/saved";
import type { ResponseView, Tab } from "@/state/tabs";
import { cx, EmptyState, ErrorBoundary, Tabs, type TabsProps } from "@/ui";
import { DocumentPanel, type DocumentPanelHandle } from "@/widgets/document-view/DocumentPanel";
import { Flaws } from "@/widgets/flaws/Flaws";
import { Events, useEventCount } from "./Events";
import { HiddenValues } from "./HiddenValues";
import { ModelView } from "./ModelView";
import { OutcomeLine } from "./OutcomeLine";
import { ReplayButtons } from "./ReplayButtons";
import { RerunDiff } from "./RerunDiff";
import { type Refusal, ResultView } from "./ResultView";
import { ServerStderr } from "./ServerStderr";
import { dataOf, wholeOf } from "./subjects";
import { Timeline } from "./Timeline";
import { useShownCall } from "./useShownCall";
import { ValueMenu } from "./ValueMenu";

interface ResponsePaneProps {
  callId?: number;
  /** The server's open questions, shown above the result and the log. */
  questions?: ReactNode;
  onRetry?: () => void;
  refusal: Refusal;
  /** The step of a flow that made the call, which takes the expectations and captures. */
  step?: StepAddress;
  /** Draws the tool's own interface. */
  app?: (call: CallSummary) => ReactNode;
  firstView?: ResponseView;
  onView?: (view: ResponseView) => void;
}

const invitations: Partial<Record<Tab["kind"], string>> = {
  tool: "Run the tool to see its response here.",
  resource: "Read the resource to see its contents here.",
  template: "Fill in the template and read it to see the resource here.",
  prompt: "Get the prompt to see its messages here.",
  skill: "Choose a file to read it here, or verify them all.",
  compose: "Send a message to see the reply here.",
};

export function ResponsePane({ kind, callId, questions, ...rest }: ResponsePaneProps & Pick<Tab, "kind">) {
  if (callId) return <CallResponse callId={callId} questions={questions} {...rest} />;
  return (
    <div className="flex h-full flex-col">
      <QuestionSlot>{questions}</QuestionSlot>
      <EmptyState icon={Play} keys={actions.run.keys}>
        {invitations[kind]}
      </EmptyState>
    </div>
  );
}

/** In pixels. A call that went wrong has its flaws above the result, and stderr below. */
const roomWhenWrong = 540;

function QuestionSlot({ children }: { children: ReactNode }) {
  return (
    <div className="peer max-h-[clamp(75%,20rem,100%)] shrink-0 overflow-auto border-b empty:hidden">
      {children}
    </div>
  );
}

type ViewTabsProps = Omit<TabsProps<ResponseView>, "label" | "tabs"> & {
  callId: number;
  hasApp: boolean;
  isTool: boolean;
};

/** The count changes with every frame, so it is watched here, where that redraws only the bar. */
function ViewTabs({ callId, hasApp, isTool, ...rest }: ViewTabsProps) {
  const tabs = [
    { id: "result", label: "Result" },
    ...(hasApp ? [{ id: "app", label: "App" } as const] : []),
    { id: "raw", label: "Raw" },
    { id: "events", label: "Events", count: useEventCount(callId) },
    ...(isTool ? [{ id: "model", label: "Model" } as const] : []),
  ] as const;
  return <Tabs label="Response views" tabs={tabs} {...rest} />;
}

function CallResponse({
  callId,
  questions,
  onRetry,
  refusal,
  step,
  app,
  firstView = "result",
  onView,
}: ResponsePaneProps & { callId: number }) {
  const [chosen, setChosen] = useState(firstView);
  const setView = (view: ResponseView) => {
    setChosen(view);
    onView?.(view);
  };
  const { latest, ended, stale, slow } = useShownCall(callId);
  const hasApp = Boolean(app && latest?.hasApp);
  const isTool = latest?.summary.method === "tools/call";
  const view = (chosen === "app" && !hasApp) || (chosen === "model" && !isTool) ? "result" : chosen;
  const showsResult = (view === "result" || view === "raw") && ended;
  const result = showsResult ? ended.result : undefined;
  useRoom(ended?.wentWrong ? roomWhenWrong : 0);

  // An app starts only when it is asked for, and keeps its state behind the other views.
  const [appCallId, setAppCallId] = useState<number>();
  if (view === "app" && appCallId !== callId) setAppCallId(callId);
  const appCall = useCall(hasApp && appCallId === callId ? callId : undefined);

  const documents = useCallDocuments();
  const panel = useRef<DocumentPanelHandle>(null);
  useAction("find", () => panel.current?.find(), Boolean(result));
  useAction("save", () => panel.current?.save(), Boolean(result));

  return (
    <ViewTabs
      callId={callId}
      hasApp={hasApp}
      isTool={isTool}
      value={view}
      onChange={setView}
      trailing={!stale && !step && !latest?.summary.argumentsLost && <ReplayButtons callId={callId} />}
    >
      <DocumentPanel
        ref={panel}
        source={result && (view === "raw" ? result.raw : wholeOf(result))}
        filterInput={result && view === "result" ? dataOf(result) : undefined}
        reader={documents}
        heading={latest && <OutcomeLine call={latest} />}
        keys={{ find: actions.find.keys, save: actions.save.keys }}
      >
        {(document, narrowed) => (
          <div className="flex h-full flex-col [container:response/size]">
            <QuestionSlot>{questions}</QuestionSlot>
            {showsResult && <Flaws call={ended} />}
            {/* What is below the result shrinks before the result gives up its first lines. */}
            {showsResult && (
              <div
                aria-busy={stale}
                className={cx(
                  "min-h-0 grow basis-36 overflow-hidden",
                  // Under a question, the last call's result would read as this call's.
                  slow && "opacity-40 peer-not-empty:invisible peer-not-empty:flex-[0_0_0]",
                )}
              >
                <ErrorBoundary key={ended.summary.id} pane="Result" resetKey={view}>
                  <ValueMenu call={ended} step={step}>
                    {document && (narrowed || view === "raw") ? (
                      document
                    ) : (
                      <ResultView call={ended} onRetry={onRetry} refusal={refusal} />
                    )}
                  </ValueMenu>
                </ErrorBoundary>
              </div>
            )}
            {appCall && (
              <div hidden={view !== "app"} className="min-h-0 flex-1">
                {app?.(appCall.summary)}
              </div>
            )}
            {view === "model" && ended && !stale && <ModelView call={ended} />}
            {view === "events" && <Timeline callId={callId} />}
            {(view === "events" || (slow && view !== "app")) && (
              <div
                className={cx(
                  "min-h-0",
                  showsResult
                    ? "h-1/4 shrink-0 border-t bg-panel peer-not-empty:grow peer-not-empty:border-t-0"
                    : "flex-1",
                )}
              >
                <Events callId={callId} />
              </div>
            )}
            {view === "result" && ended?.wentWrong && <ServerStderr callId={ended.summary.id} />}
            {view === "result" && ended && !stale && <RerunDiff callId={callId} />}
            {view !== "app" && ended && <HiddenValues callId={ended.summary.id} />}
          </div>
        )}
      </DocumentPanel>
    </ViewTabs>
  );
}
