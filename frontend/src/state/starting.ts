import { create } from "zustand";
import { api, type Prerequisites } from "@/api";
import { withPassphrase } from "./passphrase";
import { showPrompt } from "./prompts";
import { currentServer } from "./servers";

export interface StartPrompt extends Prerequisites {
  settle: (goOn: boolean) => void;
}

export const useStartPrompt = create<{ prompt?: StartPrompt }>(() => ({}));

async function clearedToStart(name: string): Promise<boolean> {
  const needs = await withPassphrase(() => api.Prerequisites(name));
  if (!needs) return false;
  if (!needs.unapproved && needs.gaps.length === 0) return true;
  return showPrompt(useStartPrompt, needs, false);
}

/**
 * Does work that may start a server, after asking for whatever that takes: consent to an imported
 * command, its inputs, the passphrase. Undefined means that the user gave up.
 */
export async function withServer<T>(name: string, work: () => Promise<T>): Promise<T | undefined> {
  if (currentServer(name)?.mayAsk && !(await clearedToStart(name))) return undefined;
  return withPassphrase(work);
}
