import type { ReactNode } from "react";
import type { ServerView } from "@/api";
import { type AuthStatus, useSigningIn } from "@/state/auth";
import { ClientForm } from "./ClientForm";
import { Notice } from "./parts";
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
      {needsClient && (
        <ClientForm server={view.definition} redirectUri={redirectUri} takesUrl={takesClientUrl} />
      )}
    </>
  );
}
