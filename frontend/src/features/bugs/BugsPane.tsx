import { Bug, Layers, Play, ServerOff } from "lucide-react";
import type { ReactNode } from "react";
import { api, type FuzzRun, type ServerView } from "@/api";
import { actions, buttonProps, useAction } from "@/state/actions";
import { findingActions } from "@/state/findings";
import { cancelFuzz, isLeftOut, startFuzz, useChoices, useFuzzRun, whyNoRetry } from "@/state/fuzz";
import { useLive } from "@/state/live";
import { useServer } from "@/state/servers";
import { Badge, EmptyState, FailurePanel, ProgressBar, ViewBar } from "@/ui";
import { Caveats, FindingList } from "@/widgets/findings";
import { RunButton } from "@/widgets/run-button";
import { Scope } from "./Scope";
import { progressOf, Verdict } from "./Verdict";

interface BugsPaneProps {
  server: string;
  notices: ReactNode;
}

/** What `patchbay fuzz` finds, and what it may call. */
export function BugsPane({ server, notices }: BugsPaneProps) {
  const view = useServer(server);
  const { data: run, error } = useFuzzRun(server);
  if (!view) return <EmptyState icon={ServerOff}>No server is called {server}.</EmptyState>;
  if (error) return <EmptyState>{error.message}</EmptyState>;
  return run ? <Bugs view={view} run={run} notices={notices} /> : null;
}

function Bugs({ view, run, notices }: Omit<BugsPaneProps, "server"> & { view: ServerView; run: FuzzRun }) {
  const { name: server, project, revision, catalogRevision } = view;
  const choices = useChoices(view);
  const { data: scope } = useLive(api.FuzzScope, [server], {
    revision: [revision, catalogRevision],
    keepPrevious: true,
  });
  const tools = scope?.tools ?? [];
  const isRunning = run.state === "running";
  const pending = isRunning || choices.isStarting === true;
  useAction("run", () => startFuzz(view), !pending);
  useAction("cancel", () => cancelFuzz(server), pending);
  const leftOut = tools.filter((tool) => isLeftOut(tool, choices)).map(({ name }) => name);
  return (
    <section aria-label="Bugs" className="flex min-h-0 flex-1 flex-col">
      <ViewBar summary="Calls its tools with made-up inputs, and restarts it">
        {project?.environment && <Badge icon={Layers}>{project.environment}</Badge>}
        <RunButton
          verb="Run"
          icon={Play}
          ready
          pending={pending}
          {...buttonProps(pending ? "cancel" : "run")}
        />
        {pending && <ProgressBar fraction={isRunning ? progressOf(run) : undefined} />}
      </ViewBar>
      {notices}
      <div className="flex min-h-0 flex-1 flex-col overflow-y-auto">
        {scope && <Scope view={view} scope={scope} isLocked={pending} />}
        {run.state === "pending" ? (
          <EmptyState icon={Bug} keys={actions.run.keys}>
            Run to call this server with inputs made from its own schemas. Each bug comes with the smallest
            call that shows it.
          </EmptyState>
        ) : (
          <>
            <Verdict server={server} run={run} isBusy={pending} whyNoRetry={whyNoRetry(choices, tools)} />
            <div className="px-2 pt-1.5 pb-6">
              {run.failure && (
                <div className="px-2 py-2.5">
                  <FailurePanel failure={run.failure} />
                </div>
              )}
              {!isRunning && <Caveats run={run} namesLeftOut={String(run.leftOut) !== String(leftOut)} />}
              <div className="not-first:mt-1.5">
                <FindingList findings={run.findings} {...findingActions(server)} />
              </div>
            </div>
          </>
        )}
      </div>
    </section>
  );
}
