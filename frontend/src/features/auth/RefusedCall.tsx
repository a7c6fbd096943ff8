import type { Failure, ServerView } from "@/api";
import { invitesSignIn, useAuth, useRepeatAfterSignIn } from "@/state/auth";
import { useServer } from "@/state/servers";
import { FailurePanel, RetryButton } from "@/ui";
import { Invitation } from "./Invitation";

interface RefusedCallProps {
  server: string;
  callId: number;
  failure: Failure;
  onRetry?: () => void;
  /** Follows a sign-in that was started and finished with this call on screen. */
  onSignedIn: () => void;
}

/** A call's failure at the auth stage. */
export function RefusedCall(props: RefusedCallProps) {
  const view = useServer(props.server);
  if (view && invitesSignIn(view, props.failure)) return <Mendable view={view} {...props} />;
  return <FailurePanel failure={props.failure} onRetry={props.onRetry} />;
}

function Mendable({ view, callId, failure, onRetry, onSignedIn }: RefusedCallProps & { view: ServerView }) {
  useRepeatAfterSignIn(view.name, callId, onSignedIn);
  return (
    <Invitation view={view} status={useAuth(view).data} failure={failure}>
      <RetryButton onRetry={onRetry} />
    </Invitation>
  );
}
