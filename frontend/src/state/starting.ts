import { create } from "zustand";
import { api, type Prerequisites } from "@/api";
import { approveProject } from "./approval";
import { withPassphrase } from "./passphrase";
import { showPrompt } from "./prompts";
import { currentServer, isUnchanged, refreshServers } from "./servers";

export interface StartPrompt extends Prerequisites {
  settle: (goOn: boolean) => void;
}

export const useStartPrompt = create<{ prompt?: StartPrompt }>(() => ({}));

export const changedMeanwhile = (name: string) =>
  new Error(`Nothing was sent, because ${name} changed meanwhile.`);

/** The passphrase may be long in coming, and the work was meant for the server as it was. */
async function withPassphraseFor<T>(name: string, work: () => Promise<T>) {
  const meant = currentServer(name);
  let tries = 0;
  return withPassphrase(async () => {
    if (tries++ > 0 && !(await isUnchanged(name, meant))) throw changedMeanwhile(name);
    return work();
  });
}

async function clearedToStart(name: string): Promise<boolean> {
  if (currentServer(name)?.project) return approveProject();
  const needs = await withPassphraseFor(name, () => api.Prerequisites(name));
  if (!needs) return false;
  if (!needs.unapproved && needs.gaps.length === 0) return true;
  const goOn = await showPrompt(useStartPrompt, needs, false);
  // Answers are saved in the server, and are no change behind the user's back.
  await refreshServers();
  return goOn;
}

/**
 * Does work that may start a server, after asking for whatever that takes: consent to an imported
 * command or to the project, its inputs, the passphrase. Undefined means that the user gave up.
 */
export async function withServer<T>(name: string, work: () => Promise<T>): Promise<T | undefined> {
  if (currentServer(name)?.mayAsk && !(await clearedToStart(name))) return undefined;
  return withPassphraseFor(name, work);
}
