import type { ReactNode } from "react";
import type { ServerView } from "@/api";
import { type AuthStatus, useSigningIn } from "@/state/auth";
import { ClientForm } from "./ClientForm";
import { Copyable, Notice } from "./parts";
import { Waiting } from "./Waiting";

export interface AttemptProps {
  view: ServerView;
  status?: AuthStatus;
}

/** The sign-in under way; or else how the last one failed, above the buttons that start another. */
export function Attempt({ view, status, children }: AttemptProps & { children: ReactNode }) {
  if (useSigningIn(view.name) || status?.state === "signingIn")
    return <Waiting server={view.name} status={status} />;
  const { failure, needsClient, takesClientUrl = false, redirectUri = "" } = status ?? {};
  return (
    <>
      {failure && <Notice message={failure.message} hint={needsClient ? undefined : failure.hint} />}
      {/* A registration that failed may work the next time, so the form is not the only way on. */}
      <div className="flex flex-wrap gap-2 empty:hidden">{children}</div>
      {needsClient && view.project && (
        <div className="flex flex-col gap-1">
          <p className="text-faint text-sm wrap-anywhere">
            Register a client with this redirect URI, and put its id in the server's oauth settings in{" "}
            {view.project.file}.
          </p>
          <Copyable noun="redirect URI" text={redirectUri} />
        </div>
      )}
      {needsClient && !view.project && (
        <ClientForm server={view.definition} redirectUri={redirectUri} takesUrl={takesClientUrl} />
      )}
    </>
  );
}
