import { api, type WatchState } from "@/api";
import { isUnderWay } from "@/state/flows";
import { choicesFor, hasBugsTab, retryAsAllowed, whyNoRetry } from "@/state/fuzz";
import { currentServer, refreshServers } from "@/state/servers";
import { isBusy } from "@/state/watch";

const pause = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms));

/** A followed flow may wait for the user, and has started by then if it does not. */
const startingMs = 1500;

async function isQuiet(server: string) {
  const [calls, flows] = await Promise.all([api.CallsUnderWay(server), api.FlowRuns()]);
  return calls === 0 && !flows.some(isUnderWay);
}

/** Whether the findings are still to be retried for this restart, with no click. */
async function isOwed({ server, restarts }: WatchState) {
  const [run, { tools }, watches] = await Promise.all([
    api.Fuzz(server),
    api.FuzzScope(server),
    api.Watches(),
    refreshServers(),
  ]);
  const watch = watches.find((one) => one.server === server);
  const view = currentServer(server);
  if (!view || !watch?.phase || isBusy(watch) || watch.restarts !== restarts) return false;
  return (
    hasBugsTab(server) &&
    run.state === "outdated" &&
    run.findings.length > 0 &&
    !whyNoRetry(choicesFor(view), tools)
  );
}

/**
 * Retries a restarted server's findings, after what is followed. The two must not overlap:
 * a finding may crash or block the server, which is then restarted under any other call.
 */
export async function retryAfter(restarted: WatchState, rerunFollowed: () => Promise<unknown>) {
  const { server } = restarted;
  if (!hasBugsTab(server)) return void (await rerunFollowed());
  // What is still under way began on the old code.
  await api.CancelFuzz(server);
  await Promise.race([rerunFollowed(), pause(startingMs)]);
  while (await isOwed(restarted)) {
    if (await isQuiet(server)) return retryAsAllowed(server);
    await pause(200);
  }
}
