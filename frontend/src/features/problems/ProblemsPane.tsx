import { CircleCheck, Layers, ListChecks } from "lucide-react";
import { useMemo } from "react";
import { api } from "@/api";
import { actions } from "@/state/actions";
import { useLive } from "@/state/live";
import { useServer } from "@/state/servers";
import { Button, countsInWords, EmptyState, toastError, useSubmit, ViewBar, Visible } from "@/ui";
import { NotRunning, useStartFailure } from "./NotRunning";
import { ProblemList } from "./ProblemList";
import { Reach, reachRule } from "./Reach";
import { Revisions } from "./Revisions";

/** What `patchbay check` finds, kept up to date with the catalog and the connection's frames. */
export function ProblemsPane({ server }: { server: string }) {
  const view = useServer(server);
  const connected = view?.status === "connected";
  const { data: report, error } = useLive(api.Problems, [server], { topic: "servers", delayMs: 150 });
  // The backend asks once on each connection, however often this is fetched.
  const asked = useLive(api.TryCapabilities, connected ? [server] : null, {
    revision: view?.catalogRevision,
  });
  const { submit: tryRevisions, busy: trying } = useSubmit(() => api.TryRevisions(server).catch(toastError));

  const failed = useStartFailure(server) !== undefined;
  const counts = report && countsInWords(report.counts);
  const groups = useMemo(() => report?.groups.filter(({ rule }) => rule !== reachRule) ?? [], [report]);
  const reach = report?.groups.find(({ rule }) => rule === reachRule);
  return (
    <section aria-label="Problems" className="flex min-h-0 flex-1 flex-col">
      <ViewBar
        summary={
          counts
            ? counts + (connected ? "" : " · as of the last connection")
            : "Checks its definitions and frames"
        }
      >
        <Button
          size="sm"
          icon={Layers}
          disabled={trying}
          title="Connect once in each revision of the protocol"
          onClick={tryRevisions}
        >
          {trying ? "Trying revisions…" : "Try revisions"}
        </Button>
      </ViewBar>
      <NotRunning server={server} hasFindings={groups.length > 0} />
      {report && report.revisions.length > 0 && <Revisions trials={report.revisions} />}
      {asked.error && (
        <p role="alert" className="shrink-0 border-b px-4 py-2 text-sm text-warn wrap-anywhere">
          Its capabilities could not be tried: <Visible text={asked.error.message} />
        </p>
      )}
      {error ? (
        <EmptyState>{error.message}</EmptyState>
      ) : groups.length ? (
        <ProblemList server={server} groups={groups} />
      ) : failed ? null : !connected ? (
        <EmptyState icon={ListChecks} keys={actions.connect.keys}>
          Connect to check this server. No tool is called.
        </EmptyState>
      ) : report && "data" in asked ? (
        <EmptyState icon={CircleCheck}>No problems in its definitions, or in its frames so far.</EmptyState>
      ) : (
        !asked.error && <EmptyState>Checking…</EmptyState>
      )}
      {reach && <Reach summary={reach} />}
    </section>
  );
}
