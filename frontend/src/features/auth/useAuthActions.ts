import { useAction } from "@/state/actions";
import { canSignIn, signIn, signOut, useAuth } from "@/state/auth";
import { useServer } from "@/state/servers";
import { useActiveServerName } from "@/state/tabs";

/** Offers to sign in to and out of the active tab's server. */
export function useAuthActions() {
  const view = useServer(useActiveServerName());
  const state = useAuth(view).data?.state;
  useAction("signIn", () => view && signIn(view.name), view !== undefined && canSignIn(view.definition));
  useAction("signOut", () => view && signOut(view.name), state === "signedIn" || state === "expired");
}
