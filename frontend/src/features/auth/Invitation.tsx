import { KeyRound, LogIn, Pencil } from "lucide-react";
import type { ReactNode } from "react";
import type { Failure } from "@/api";
import { runAction } from "@/state/actions";
import { signIn } from "@/state/auth";
import { Button, sentenceCase, Verbatim, Visible } from "@/ui";
import { Attempt, type AttemptProps } from "./Attempt";
import { Fold, forWindow } from "./parts";
import { Trace } from "./Trace";

interface InvitationProps extends AttemptProps {
  failure: Failure;
  /** More buttons, after Sign in. */
  children?: ReactNode;
}

/** What stands in for a failure when the server only wants a sign-in. */
export function Invitation({ failure, children, ...attempt }: InvitationProps) {
  const { view, status } = attempt;
  // The failure is a record, and a sign-in may have followed it.
  const signedIn = status?.state === "signedIn" && !status.challenged;
  return (
    <div className="flex max-w-2xl gap-3">
      <span className="flex size-7 shrink-0 items-center justify-center rounded-md bg-accent-soft text-accent">
        <KeyRound size={15} aria-hidden />
      </span>
      <div className="flex min-w-0 flex-1 flex-col gap-3 pt-1">
        <div className="wrap-anywhere">
          <h2 className="font-medium">
            {signedIn ? `Refused earlier. You are signed in to ${view.name} now` : `Sign in to ${view.name}`}
          </h2>
          <Visible
            as="p"
            className={`text-muted ${sentenceCase(failure.message)}`}
            text={signedIn ? `At the time: ${failure.message}` : failure.message}
          />
        </div>
        <Attempt {...attempt}>
          <Button variant={signedIn ? "secondary" : "primary"} icon={LogIn} onClick={() => signIn(view.name)}>
            {signedIn ? "Sign in again" : "Sign in"}
          </Button>
          {children}
          {!view.project && (
            <Button variant="ghost" icon={Pencil} onClick={() => runAction("editServer")}>
              Edit
            </Button>
          )}
        </Attempt>
        <div>
          {(failure.evidence || failure.hint) && (
            <Fold label="Why it was refused">
              <div className="flex flex-col gap-2">
                {failure.evidence && <Verbatim text={failure.evidence} />}
                <p className="text-muted wrap-anywhere">{forWindow(failure.hint)}</p>
              </div>
            </Fold>
          )}
          <Trace steps={status?.steps ?? []} />
        </div>
      </div>
    </div>
  );
}
