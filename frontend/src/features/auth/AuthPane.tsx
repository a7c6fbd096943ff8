import { LockOpen, LogIn, LogOut } from "lucide-react";
import { needsPassphrase, type ServerView } from "@/api";
import { type AuthStatus, hasOwnAuthorization, signIn, signOut, useAuth, wantsSignIn } from "@/state/auth";
import { askPassphrase } from "@/state/passphrase";
import { Badge, Button, type Tone } from "@/ui";
import { Attempt } from "./Attempt";
import { Claims } from "./Claims";
import { GrantFacts } from "./GrantFacts";
import { Invitation } from "./Invitation";
import { Notice } from "./parts";
import { Trace } from "./Trace";

const states: Record<AuthStatus["state"], { word: string; tone: Tone }> = {
  signedOut: { word: "Not signed in", tone: "neutral" },
  signingIn: { word: "Signing in", tone: "accent" },
  signedIn: { word: "Signed in", tone: "ok" },
  expired: { word: "Expired", tone: "warn" },
};

/** Where signing in to an HTTP server stands, on its overview. */
export function AuthPane({ view }: { view: ServerView }) {
  const { data: status, error } = useAuth(view);
  const { name, definition, failure } = view;
  if (definition.transport === "stdio" || hasOwnAuthorization(definition)) return null;
  const held = status?.state === "signedIn" || status?.state === "expired";
  const invited = failure && wantsSignIn(view);
  const attempt = { view, status };
  return (
    <section aria-label="Auth" className="flex max-w-2xl flex-col gap-5 last:pb-4">
      {invited && <Invitation failure={failure} {...attempt} />}
      {(held || !invited) && (
        <div className="flex flex-col gap-2.5">
          <div className="flex h-6 items-center gap-2">
            <h2 className="font-medium">Auth</h2>
            {status && <Badge tone={states[status.state].tone}>{states[status.state].word}</Badge>}
            {!invited && status?.state !== "signingIn" && (
              <Button variant="ghost" size="sm" icon={LogIn} onClick={() => signIn(name)}>
                {held ? "Sign in again" : "Sign in"}
              </Button>
            )}
            {held && (
              <Button variant="ghost" size="sm" icon={LogOut} onClick={() => signOut(name)}>
                Sign out
              </Button>
            )}
          </div>
          {error && view.status !== "failed" && <Notice message={error.message.split("\n")[0] ?? ""} />}
          {!invited && (
            <Attempt {...attempt}>
              {needsPassphrase(error) && (
                <Button icon={LockOpen} onClick={() => askPassphrase(error.message)}>
                  Unlock
                </Button>
              )}
            </Attempt>
          )}
          {held && <GrantFacts server={name} status={status} />}
          <div className="empty:hidden">
            {held && <Claims label="Access token claims" json={status.claims} />}
            {held && <Claims label="ID token claims" json={status.idClaims} />}
            {status && !invited && <Trace steps={status.steps} />}
          </div>
        </div>
      )}
    </section>
  );
}
