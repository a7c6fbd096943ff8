import { connect } from "@/state/serverActions";
import { useServer } from "@/state/servers";
import { useWatch } from "@/state/watch";
import { FailurePanel } from "@/ui";

/** Why the server's latest code is not running, if it is not. */
export function useStartFailure(server: string) {
  const view = useServer(server);
  const watch = useWatch(server);
  const ofBuild = watch?.settings.on && watch.failure?.stage === "build" ? watch.failure : undefined;
  return ofBuild ?? (view?.status === "failed" ? view.failure : undefined);
}

/** Says that a start or a restart failed, so that older findings are not taken for the present ones. */
export function NotRunning({ server, hasFindings }: { server: string; hasFindings: boolean }) {
  const failure = useStartFailure(server);
  if (!failure) return null;
  return (
    <div className="flex max-h-1/2 shrink-0 flex-col gap-3 overflow-y-auto border-b p-4">
      <p className="text-muted">
        {failure.stage === "build" ? "The build failed" : "The server is not running"}
        {hasFindings ? ", so the problems below are from before." : ", so it cannot be checked."}
      </p>
      <FailurePanel
        failure={failure}
        onRetry={failure.stage === "build" ? undefined : () => connect(server)}
      />
    </div>
  );
}
