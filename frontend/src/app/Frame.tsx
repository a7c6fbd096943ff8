import { Panel } from "react-resizable-panels";
import { HistoryPane, useHasHistory } from "@/features/history";
import { FirstRun, Sidebar } from "@/features/servers";
import { useLayout } from "@/state/layout";
import { useServers } from "@/state/servers";
import { useTabs } from "@/state/tabs";
import { Guard } from "./Guard";
import { Divider, Split } from "./Split";
import { Workspace } from "./Workspace";

const sidePane = { minSize: 180, maxSize: "40%", groupResizeBehavior: "preserve-pixel-size" } as const;

export function Frame() {
  const hasServers = useServers().length > 0;
  const hasTabs = useTabs(({ tabs }) => tabs.length > 0);
  // Calls from the terminal can fill the history before any server is saved.
  const hasHistory = useHasHistory(!hasServers);
  const sidebar = useLayout((layout) => layout.sidebar) && hasServers;
  const history = useLayout((layout) => layout.history) && (hasServers || hasHistory);

  return (
    <Split name={[sidebar && "sidebar", "main", history && "history"].filter(Boolean).join("-")}>
      {sidebar && (
        <>
          <Panel id="sidebar" defaultSize={248} {...sidePane}>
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
          <Panel id="history" defaultSize={256} {...sidePane}>
            <aside aria-label="History" className="h-full bg-panel">
              <Guard pane="history">
                <HistoryPane />
              </Guard>
            </aside>
          </Panel>
        </>
      )}
    </Split>
  );
}
