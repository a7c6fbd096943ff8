import { Cable } from "lucide-react";
import { AuthPane } from "@/features/auth";
import { QuestionList } from "@/features/questions";
import { ServerOverview, saveServer } from "@/features/servers";
import { TypesPane } from "@/features/types";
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
  if (kind !== "server") return <CallView tab={tab} />;
  return (
    <ServerOverview
      key={id}
      name={server}
      questions={<QuestionList server={server} callId={0} />}
      auth={(view) => <AuthPane view={view} onSave={saveServer} />}
    />
  );
}

/** The open tabs, and the view of the active one. */
export function Workspace() {
  const tab = useActiveTab();
  const server = tab?.server ?? "";
  useAction("types", () => openTab({ kind: "types", server, name: "" }), server !== "");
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
