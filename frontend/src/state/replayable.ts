import { api } from "@/api";
import { toast } from "@/ui";
import { withPassphrase } from "./passphrase";
import { pickEnvironment } from "./project";
import { currentServer, refreshServers } from "./servers";

/**
 * The request behind a past call. Undefined means that the user gave up, or that
 * the call went to another environment than the picked one, which they have been told.
 */
export async function replayOf(callId: number) {
  const [{ server, environment }] = await Promise.all([api.Summary(callId), refreshServers()]);
  const now = currentServer(server)?.project;
  if (!environment || !now?.others.includes(environment)) return withPassphrase(() => api.Replay(callId));
  // The notice may outlast its project.
  const switchThere = () => currentServer(server)?.project && pickEnvironment(environment);
  toast(`Not sent: this call went to ${environment}, and ${now.environment} is picked.`, {
    action: { label: `Switch to ${environment}`, run: switchThere },
  });
}
