import { Cable } from "lucide-react";
import type { ReactNode } from "react";
import { QuestionList } from "@/features/questions";
import { ServerOverview } from "@/features/servers";
import { actions } from "@/state/actions";
import { type Tab, useActiveTab } from "@/state/tabs";
import { EmptyState } from "@/ui";
import { Guard } from "./Guard";
import { TabStrip } from "./TabStrip";
import { ToolView } from "./ToolView";

const views: Record<Tab["kind"], (tab: Tab) => ReactNode> = {
  tool: (tab) => <ToolView tab={tab} />,
  server: ({ id, server }) => (
    <ServerOverview key={id} name={server} questions={<QuestionList server={server} callId={0} />} />
  ),
};

/** The open tabs, and the view of the active one. */
export function Workspace() {
  const tab = useActiveTab();
  return (
    <>
      <TabStrip />
      <Guard pane="tab" resetKey={tab?.id}>
        {tab ? (
          views[tab.kind]?.(tab)
        ) : (
          <EmptyState icon={Cable} keys={actions.palette.keys}>
            Pick a tool in the sidebar, or search for one.
          </EmptyState>
        )}
      </Guard>
    </>
  );
}
