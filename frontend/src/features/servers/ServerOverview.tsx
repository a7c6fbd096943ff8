import { History, Pencil, Plug, ServerOff, TriangleAlert, Wrench } from "lucide-react";
import { type ReactNode, useState } from "react";
import { api, type ServerView } from "@/api";
import { actions, runAction } from "@/state/actions";
import { wantsSignIn } from "@/state/auth";
import { showWireLog } from "@/state/layout";
import { useLive } from "@/state/live";
import { connect } from "@/state/serverActions";
import { useCatalog, useRecordedServers, useServer, useToolsCaveats } from "@/state/servers";
import { Button, EmptyState, FailurePanel, formatNumber, useSize, Visible } from "@/ui";
import { Health } from "./Health";
import { NodeGrid } from "./NodeGrid";
import { ServerFacts } from "./ServerFacts";

interface ServerOverviewProps {
  name: string;
  questions: ReactNode;
  notices: ReactNode;
  /** The Auth pane, which also stands in for a failure that only asks for a sign-in. */
  auth: (view: ServerView) => ReactNode;
}

export function ServerOverview({ name, questions, notices, auth }: ServerOverviewProps) {
  const view = useServer(name);
  const catalog = useCatalog(name);
  const { afterCount, whyNone } = useToolsCaveats(name);
  const [scroller, setScroller] = useState<HTMLDivElement | null>(null);
  const [introRef, intro] = useSize();
  const recorded = useRecordedServers().includes(name);
  const isOfProject = useLive(api.ProjectFolderOf, view ? null : [name]).data;
  if (!view && (recorded || isOfProject)) {
    return (
      <EmptyState icon={History} action={<Button onClick={showWireLog}>Show the wire log</Button>}>
        {name} is known only from its history and wire log.
        {!isOfProject && " Add a server with this name to call it from here."}
      </EmptyState>
    );
  }
  if (!view) {
    return (
      <EmptyState icon={ServerOff} keys={actions.addServer.keys}>
        No saved server is called {name}. Add it to see its tools.
      </EmptyState>
    );
  }
  const tools = catalog?.entries.filter((entry) => entry.kind === "tool") ?? [];
  const failure = view.status === "failed" && !wantsSignIn(view) ? view.failure : undefined;

  return (
    <section aria-label="Overview" className="flex min-h-0 flex-1 flex-col">
      {notices}
      <div ref={setScroller} className="flex min-h-0 flex-1 flex-col overflow-y-auto">
        <div ref={introRef}>
          <div className="border-b p-4 empty:hidden">{questions}</div>
          <Health view={view} />
          <div className="flex flex-col gap-5 px-4 pt-4 short:gap-3 short:pt-3">
            {failure && (
              <FailurePanel failure={failure} onRetry={() => connect(name)}>
                {!view.project && (
                  <Button icon={Pencil} onClick={() => runAction("editServer")}>
                    Edit
                  </Button>
                )}
              </FailurePanel>
            )}
            {(!failure || view.info || view.project) && <ServerFacts view={view} />}
            {auth(view)}
            {catalog?.warnings.map((warning) => (
              <p key={warning} className="flex gap-2 text-warn wrap-anywhere">
                <TriangleAlert size={14} aria-hidden className="mt-[3px] shrink-0" />
                <Visible text={warning} />
              </p>
            ))}
            {tools.length > 0 && (
              <h2 className="flex gap-2 pb-2.5 font-medium">
                Tools
                <span className="font-normal text-faint">
                  {formatNumber(tools.length)}
                  {afterCount}
                </span>
              </h2>
            )}
          </div>
        </div>
        {tools.length > 0 ? (
          <NodeGrid view={view} tools={tools} scroller={scroller} top={intro.height} width={intro.width} />
        ) : (
          view.status !== "failed" && <NoTools status={view.status} whyNone={whyNone} />
        )}
      </div>
    </section>
  );
}

function NoTools({ status, whyNone }: { status: string; whyNone?: string }) {
  if (whyNone) return <EmptyState icon={Wrench}>{whyNone}</EmptyState>;
  if (status === "connecting") return <EmptyState icon={Plug}>Waiting for the server to answer.</EmptyState>;
  if (status === "connected")
    return <EmptyState icon={Wrench}>This server lists no tools. They appear here when it does.</EmptyState>;
  return (
    <EmptyState icon={Plug} keys={actions.connect.keys}>
      Connect to see this server's tools.
    </EmptyState>
  );
}
