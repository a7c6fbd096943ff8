import { useEffect } from "react";
import { create } from "zustand";
import { api, type Failure, type Server, type ServerView } from "@/api";
import { toast, toastError, toastWhile, useStable } from "@/ui";
import { useLive } from "./live";
import { usePassphrasePrompt, withPassphrase } from "./passphrase";
import { withServer } from "./starting";
import { openTab, serverPlace } from "./tabs";

export type AuthStatus = Awaited<ReturnType<typeof api.AuthStatus>>;

/** Where signing in to a server stands. Asking sends nothing to it. */
export function useAuth(view: ServerView | undefined) {
  // An edit or an unlocking changes the answer without an event.
  const unlocking = usePassphrasePrompt(({ prompt }) => prompt !== undefined);
  const remote = view && view.definition.transport !== "stdio";
  return useLive(api.AuthStatus, remote ? [view.name] : null, {
    topic: "auth",
    revision: [view?.definition, unlocking],
    keepPrevious: true,
  });
}

/** A header of the user's own is sent in place of any token. */
export const hasOwnAuthorization = (server: Server) =>
  server.headers.some(({ name }) => name.toLowerCase() === "authorization");

export const canSignIn = (server: Server) => server.transport !== "stdio" && !hasOwnAuthorization(server);

/** Whether a failure only asks for a person. Under any other grant, it is a fault in the settings. */
export const invitesSignIn = ({ definition }: ServerView, failure: Failure | undefined) =>
  failure?.stage === "auth" && canSignIn(definition) && definition.oauth.grant === "";

export const wantsSignIn = (view: ServerView) =>
  view.status === "failed" && invitesSignIn(view, view.failure);

/** True from the click until the server is connected, which outlasts the backend's own state. */
const useUnderWay = create<Record<string, boolean>>(() => ({}));

export const useSigningIn = (server: string) => useUnderWay((all) => all[server] === true);

let refusedOnScreen: { server: string; callId: number; repeat: () => void } | undefined;

/** Has a sign-in repeat a refused call, if that call is on screen both when it starts and when it ends. */
export function useRepeatAfterSignIn(server: string, callId: number, repeat: () => void) {
  const latest = useStable(repeat);
  useEffect(() => {
    refusedOnScreen = { server, callId, repeat: latest };
    return () => {
      refusedOnScreen = undefined;
    };
  }, [server, callId, latest]);
}

/** The one way from the window to a browser sign-in, so call it only for a click. */
export async function signIn(server: string) {
  if (useUnderWay.getState()[server]) return;
  const refused = refusedOnScreen?.server === server ? refusedOnScreen.callId : undefined;
  if (!refused) openTab(serverPlace(server));
  useUnderWay.setState({ [server]: true });
  const connected = await withServer(server, () => api.SignIn(server)).catch(toastError);
  useUnderWay.setState({ [server]: false });
  if (!connected) return;
  if (refused && refusedOnScreen?.callId === refused) refusedOnScreen.repeat();
  else toast(`Signed in to ${server}`);
}

export function cancelSignIn(server: string, status: AuthStatus | undefined) {
  api.CancelSignIn(server).catch(toastError);
  // Before and after the sign-in proper, what is under way is a connection.
  if (status?.state !== "signingIn") api.Disconnect(server).catch(toastError);
}

const signingOut = new Set<string>();

export async function signOut(server: string) {
  if (signingOut.has(server)) return;
  signingOut.add(server);
  const notice = await withPassphrase(() => api.SignOut(server)).catch(toastError);
  signingOut.delete(server);
  if (notice) toast(notice);
  await revokeTokens();
}

/** Follows whatever may have signed out: tells the issuers, and shows how that goes. It never rejects. */
export async function revokeTokens() {
  try {
    if (!(await api.HasTokensToRevoke())) return;
    const revocations = await toastWhile("Revoking the tokens…", api.RevokeTokens());
    for (const { message, failed } of revocations) toast(message, { failed });
  } catch (error) {
    toastError(error);
  }
}
