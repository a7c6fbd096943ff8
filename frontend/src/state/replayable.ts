import { api, type Replay, type ServerView } from "@/api";
import { toast, toastError } from "@/ui";
import { withPassphrase } from "./passphrase";
import { pickEnvironment } from "./project";
import { currentServer, isUnchanged, refreshServers, sameTarget } from "./servers";
import { changedMeanwhile } from "./starting";

/** The saved server that each call asked for in this window went to, as it was then. */
export const sentTo = new Map<number, ServerView | undefined>();

/**
 * The request behind a past call. Undefined means that the user gave up, or that
 * the call went to another environment than the picked one, which they have been told.
 */
async function replayOf(callId: number) {
  const [{ server, environment }] = await Promise.all([api.Summary(callId), refreshServers()]);
  const now = currentServer(server)?.project;
  if (!environment || !now?.others.includes(environment)) return withPassphrase(() => api.Replay(callId));
  // The notice may outlast its project.
  const switchThere = () => currentServer(server)?.project && pickEnvironment(environment);
  toast(`Not sent: this call went to ${environment}, and ${now.environment} is picked.`, {
    action: { label: `Switch to ${environment}`, run: switchThere },
  });
}

/** Says why a call was not sent, and offers to send it to the server as it is now. */
function offerToSend(server: ServerView, reason: string, send: () => unknown) {
  const sendThere = async () => {
    if (!(await isUnchanged(server.name, server))) throw changedMeanwhile(server.name);
    await send();
  };
  toast(`Not sent: ${reason}`, { action: { label: "Send there", run: () => sendThere().catch(toastError) } });
}

/** Hands on the request behind a past call: at once, or on the user's word if it would reach another server. */
export async function withReplay(callId: number, send: (replay: Replay) => unknown) {
  const replay = await replayOf(callId);
  if (!replay) return;
  const was = sentTo.get(callId);
  const now = currentServer(replay.request.server);
  const moved = was && now && !sameTarget(was, now);
  if (!replay.inherited && !moved) return void (await send(replay));
  if (!now) throw changedMeanwhile(replay.request.server);
  const leads = `${now.name} now leads to ${now.target}`;
  const reason = replay.inherited
    ? `this call holds a secret, and went to an earlier ${now.name} that was removed. ${leads}.`
    : `${leads}, which is not where this call went.`;
  offerToSend(now, reason, () => send(replay));
}
