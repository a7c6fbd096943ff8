import { type ReactNode, useRef } from "react";
import { Group, type GroupProps, Panel } from "react-resizable-panels";
import { callActions, recordingActions } from "@/features/compare";
import { FlowDialogs, FlowSection } from "@/features/flows";
import { HistoryPane, useHasHistory } from "@/features/history";
import { ChatSection } from "@/features/playground";
import { FirstRun, Sidebar } from "@/features/servers";
import { WireLog } from "@/features/wire";
import { useFlowList } from "@/state/flows";
import { useLayout } from "@/state/layout";
import { useProject } from "@/state/project";
import { useNeededRoom } from "@/state/room";
import { useHasServers, useRecordedServers } from "@/state/servers";
import { useTabs } from "@/state/tabs";
import { Divider, useSize } from "@/ui";
import { Guard } from "./Guard";
import { useFittedPanel } from "./useFittedPanel";
import { Workspace } from "./Workspace";

const sidePane = { minSize: 180, maxSize: "40%", groupResizeBehavior: "preserve-pixel-size" } as const;

type Size = "sidebarWidth" | "historyWidth" | "wireHeight";

/** A pane's size in pixels, and the props of its group that remember where the user drags it. */
function useRemembered(size: Size, pane: string) {
  const elementRef = useRef<HTMLDivElement>(null);
  const onLayoutChanged: GroupProps["onLayoutChanged"] = (percents, { isUserInteraction }) => {
    const whole = elementRef.current?.[size === "wireHeight" ? "offsetHeight" : "offsetWidth"];
    const percent = percents[pane];
    if (isUserInteraction && whole && percent)
      useLayout.setState({ [size]: Math.round((percent / 100) * whole) });
  };
  return [useLayout((layout) => layout[size]), { elementRef, onLayoutChanged }] as const;
}

export function Frame() {
  const hasServers = useHasServers();
  // A flow may bring its own servers.
  const flows = useFlowList();
  const hasFlows = Boolean(flows.data?.folder || flows.error);
  const hasRecorded = useRecordedServers().length > 0;
  const sidebar = useLayout((layout) => layout.sidebar) && (hasServers || hasFlows || hasRecorded);
  const [width, group] = useRemembered("sidebarWidth", "sidebar");
  return (
    <Group {...group} className="min-h-0 flex-1">
      {sidebar && (
        <>
          <Panel id="sidebar" defaultSize={width} {...sidePane}>
            <aside aria-label="Sidebar" className="flex flex-col h-full bg-panel">
              <Guard pane="sidebar">
                <Sidebar />
                <ChatSection />
                <FlowSection />
              </Guard>
            </aside>
          </Panel>
          <Divider label="Resize the sidebar" />
        </>
      )}
      <Panel id="rest" minSize={520}>
        <OverWireLog>
          <Bench />
        </OverWireLog>
        <FlowDialogs />
      </Panel>
    </Group>
  );
}

const shortestWireLog = 120;

/** The wire log has the height that the user gave it, less what the work above it needs. */
function OverWireLog({ children }: { children: ReactNode }) {
  const wire = useLayout((layout) => layout.wire);
  const [chosen, group] = useRemembered("wireHeight", "wire");
  const [ref, { height }] = useSize();
  const spare = Math.max(shortestWireLog, height - useNeededRoom());
  const fitted = Math.min(chosen, spare);
  const log = useFittedPanel(() => fitted, `${wire} ${spare}`);
  return (
    <div ref={ref} className="h-full">
      <Group {...group} orientation="vertical">
        <Panel id="bench" minSize={240}>
          {children}
        </Panel>
        {wire && height > 0 && (
          <>
            <Divider label="Resize the wire log" />
            <Panel
              id="wire"
              panelRef={log}
              defaultSize={fitted}
              minSize={shortestWireLog}
              groupResizeBehavior="preserve-pixel-size"
            >
              <section aria-label="Wire log" className="h-full">
                <Guard pane="wire log">
                  <WireLog />
                </Guard>
              </section>
            </Panel>
          </>
        )}
      </Group>
    </div>
  );
}

function Bench() {
  const hasServers = useHasServers();
  const hasProject = useProject() !== undefined;
  const hasTabs = useTabs(({ tabs }) => tabs.length > 0);
  // Calls from the terminal can fill the history before any server is saved.
  const hasHistory = useHasHistory(!hasServers);
  const history = useLayout((layout) => layout.history) && (hasServers || hasHistory);
  const [width, group] = useRemembered("historyWidth", "history");
  return (
    <Group {...group}>
      <Panel id="main" minSize={340}>
        <main className="flex h-full flex-col">
          {hasServers || hasProject || hasTabs ? <Workspace /> : <FirstRun />}
        </main>
      </Panel>
      {history && (
        <>
          <Divider label="Resize the history" />
          <Panel id="history" defaultSize={width} {...sidePane}>
            <aside aria-label="History" className="h-full bg-panel">
              <Guard pane="history">
                <HistoryPane callActions={callActions} paneActions={recordingActions} />
              </Guard>
            </aside>
          </Panel>
        </>
      )}
    </Group>
  );
}
