import { Cable } from "lucide-react";
import type { ReactNode } from "react";
import { AuthPane } from "@/features/auth";
import { BugsPane } from "@/features/bugs";
import { ChangeList, ChangesNotice, ChangesPane } from "@/features/changes";
import { CostPane } from "@/features/cost";
import { runAsTyped } from "@/features/flows";
import { HostsPane } from "@/features/hosts";
import { ProblemsPane } from "@/features/problems";
import { AbsentServer } from "@/features/project";
import { QuestionList } from "@/features/questions";
import { ServerOverview } from "@/features/servers";
import { TestsPane } from "@/features/tests";
import { TypesPane } from "@/features/types";
import { WatchNotice } from "@/features/watch";
import { type ActionId, actions, useAction } from "@/state/actions";
import { isServerView, openTab, type Tab, useActiveTab } from "@/state/tabs";
import { EmptyState } from "@/ui";
import { CallView } from "./CallView";
import { ChatTab } from "./ChatTab";
import { FlowTab } from "./FlowTab";
import { Guard } from "./Guard";
import { ServerTab } from "./ServerTab";
import { TabStrip } from "./TabStrip";
import { useFreshLists } from "./useFreshLists";

function Overview({ server }: { server: string }) {
  return (
    <ServerOverview
      name={server}
      notices={
        <>
          <WatchNotice server={server} buildOnly />
          <ChangesNotice server={server} />
        </>
      }
      questions={<QuestionList server={server} callId={0} />}
      auth={(view) => <AuthPane view={view} />}
    />
  );
}

// It has no key, so that its split stays from one such tab to the next.
const callView = (tab: Tab) => <CallView tab={tab} />;

const views: Record<Tab["kind"], (tab: Tab) => ReactNode> = {
  server: ({ id, server }) => <Overview key={id} server={server} />,
  types: ({ id, server }) => <TypesPane key={id} server={server} />,
  problems: ({ id, server }) => <ProblemsPane key={id} server={server} />,
  bugs: ({ id, server }) => <BugsPane key={id} server={server} notices={<WatchNotice server={server} />} />,
  hosts: ({ id, server }) => <HostsPane key={id} server={server} />,
  changes: ({ id, server }) => <ChangesPane key={id} server={server} />,
  cost: ({ id, server }) => <CostPane key={id} server={server} />,
  flow: ({ id, name }) => <FlowTab key={id} path={name} />,
  tests: () => (
    <TestsPane
      asTyped={runAsTyped}
      changes={(server, changes) => <ChangeList server={server} changes={changes} />}
    />
  ),
  chat: (tab) => <ChatTab key={tab.id} tab={tab} />,
  compose: callView,
  tool: callView,
  resource: callView,
  template: callView,
  prompt: callView,
  skill: callView,
};

function viewOf(tab: Tab) {
  const view = views[tab.kind](tab);
  if (!isServerView(tab)) return view;
  return (
    <ServerTab key={tab.server} tab={tab}>
      <Guard pane="view" resetKey={tab.id}>
        {view}
      </Guard>
    </ServerTab>
  );
}

/** Offers the action that turns to one of a server's views. */
function useServerTab(kind: Tab["kind"] & ActionId, server: string) {
  useAction(kind, () => openTab({ kind, server, name: "" }), server !== "");
}

/** The open tabs, and the view of the active one. */
export function Workspace() {
  const tab = useActiveTab();
  const server = tab?.server ?? "";
  useFreshLists(tab);
  useServerTab("types", server);
  useServerTab("problems", server);
  useServerTab("hosts", server);
  useServerTab("changes", server);
  useServerTab("cost", server);
  return (
    <>
      <TabStrip />
      <AbsentServer server={server} />
      <Guard pane="tab" resetKey={tab?.id}>
        {tab ? (
          viewOf(tab)
        ) : (
          <EmptyState icon={Cable} keys={actions.palette.keys}>
            Pick a tool in the sidebar, or search for one.
          </EmptyState>
        )}
      </Guard>
    </>
  );
}
