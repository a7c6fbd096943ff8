import { useRef } from "react";
import { Group, type GroupProps, Panel } from "react-resizable-panels";
import { HistoryPane, useHasHistory } from "@/features/history";
import { FirstRun, Sidebar } from "@/features/servers";
import { useLayout } from "@/state/layout";
import { useServers } from "@/state/servers";
import { useTabs } from "@/state/tabs";
import { Divider } from "./Divider";
import { Guard } from "./Guard";
import { Workspace } from "./Workspace";

const sidePane = { minSize: 180, maxSize: "40%", groupResizeBehavior: "preserve-pixel-size" } as const;

export function Frame() {
  const hasServers = useServers().length > 0;
  const hasTabs = useTabs(({ tabs }) => tabs.length > 0);
  // Calls from the terminal can fill the history before any server is saved.
  const hasHistory = useHasHistory(!hasServers);
  const sidebar = useLayout((layout) => layout.sidebar) && hasServers;
  const history = useLayout((layout) => layout.history) && (hasServers || hasHistory);
  const sidebarWidth = useLayout((layout) => layout.sidebarWidth);
  const historyWidth = useLayout((layout) => layout.historyWidth);

  const group = useRef<HTMLDivElement>(null);
  const remember: GroupProps["onLayoutChanged"] = (percents, { isUserInteraction }) => {
    if (!isUserInteraction) return;
    const pixels = (percent?: number) =>
      percent && Math.round((percent / 100) * (group.current?.offsetWidth ?? 0));
    useLayout.setState({
      sidebarWidth: pixels(percents.sidebar) || sidebarWidth,
      historyWidth: pixels(percents.history) || historyWidth,
    });
  };

  return (
    <Group elementRef={group} onLayoutChanged={remember} className="min-h-0 flex-1">
      {sidebar && (
        <>
          <Panel id="sidebar" defaultSize={sidebarWidth} {...sidePane}>
            <aside aria-label="Sidebar" className="h-full bg-panel">
              <Guard pane="sidebar">
                <Sidebar />
              </Guard>
            </aside>
          </Panel>
          <Divider label="Resize the sidebar" />
        </>
      )}
      <Panel id="main" minSize={340}>
        <main className="flex h-full flex-col">{hasServers || hasTabs ? <Workspace /> : <FirstRun />}</main>
      </Panel>
      {history && (
        <>
          <Divider label="Resize the history" />
          <Panel id="history" defaultSize={historyWidth} {...sidePane}>
            <aside aria-label="History" className="h-full bg-panel">
              <Guard pane="history">
                <HistoryPane />
              </Guard>
            </aside>
          </Panel>
        </>
      )}
    </Group>
  );
}
