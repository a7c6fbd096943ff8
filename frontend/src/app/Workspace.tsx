import { Cable } from "lucide-react";
import { AuthPane } from "@/features/auth";
import { ChangesNotice, ChangesPane } from "@/features/changes";
import { CostPane } from "@/features/cost";
import { ProblemsPane } from "@/features/problems";
import { QuestionList } from "@/features/questions";
import { ServerOverview, saveServer } from "@/features/servers";
import { TypesPane } from "@/features/types";
import { WatchButton, WatchNotice } from "@/features/watch";
import { actions, useAction } from "@/state/actions";
import { openTab, type Tab, useActiveTab } from "@/state/tabs";
import { EmptyState } from "@/ui";
import { CallView } from "./CallView";
import { FlowTab } from "./FlowTab";
import { Guard } from "./Guard";
import { TabStrip } from "./TabStrip";

function View({ tab }: { tab: Tab }) {
  const { id, kind, server } = tab;
  if (kind === "flow") return <FlowTab key={id} path={tab.name} />;
  if (kind === "types") return <TypesPane key={id} server={server} />;
  if (kind === "problems") return <ProblemsPane key={id} server={server} />;
  if (kind === "changes") return <ChangesPane key={id} server={server} />;
  if (kind === "cost") return <CostPane key={id} server={server} />;
  if (kind !== "server") return <CallView tab={tab} />;
  return (
    <ServerOverview
      key={id}
      name={server}
      controls={<WatchButton server={server} />}
      notices={
        <>
          <WatchNotice server={server} buildOnly />
          <ChangesNotice server={server} />
        </>
      }
      questions={<QuestionList server={server} callId={0} />}
      auth={(view) => <AuthPane view={view} onSave={saveServer} />}
    />
  );
}

/** Offers the action that opens one of a server's own tabs. */
function useServerTab(kind: "types" | "problems" | "changes" | "cost", server: string) {
  useAction(kind, () => openTab({ kind, server, name: "" }), server !== "");
}

/** The open tabs, and the view of the active one. */
export function Workspace() {
  const tab = useActiveTab();
  const server = tab?.server ?? "";
  useServerTab("types", server);
  useServerTab("problems", server);
  useServerTab("changes", server);
  useServerTab("cost", server);
  return (
    <>
      <TabStrip />
      <Guard pane="tab" resetKey={tab?.id}>
        {tab ? (
          <View tab={tab} />
        ) : (
          <EmptyState icon={Cable} keys={actions.palette.keys}>
            Pick a tool in the sidebar, or search for one.
          </EmptyState>
        )}
      </Guard>
    </>
  );
}
