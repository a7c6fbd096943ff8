import { create } from "zustand";
import { needsPassphrase } from "@/api";

/** Another way forward than the passphrase. Choosing it tries again, as unlocking does. */
export interface WayOut {
  label: string;
  detail: string;
  choose: () => void | Promise<void>;
}

/** The way out that sets `keepForRun` in what is being saved. */
export const keepingForRun = (request: { keepForRun: boolean }): WayOut => ({
  label: "Keep for this run",
  detail: "Held in memory, and forgotten when Patchbay quits.",
  choose: () => {
    request.keepForRun = true;
  },
});

export interface PassphrasePrompt {
  reason: string;
  waysOut: WayOut[];
  settle: (tryAgain: boolean) => void;
}

export const usePassphrasePrompt = create<{ prompt?: PassphrasePrompt }>(() => ({}));

/** All who are asking. One answer settles them all, even if it was given to an earlier prompt. */
const askers: PassphrasePrompt["settle"][] = [];

function settle(tryAgain: boolean) {
  usePassphrasePrompt.setState({ prompt: undefined });
  for (const resolve of askers.splice(0)) resolve(tryAgain);
}

/** Resolves to whether the work is worth trying again. */
export function askPassphrase(reason: string, waysOut: WayOut[] = []): Promise<boolean> {
  usePassphrasePrompt.setState({ prompt: { reason, waysOut, settle } });
  return new Promise((resolve) => askers.push(resolve));
}

/** Does the work, asking for the passphrase if it needs one. Undefined means that the user gave up. */
export async function withPassphrase<T>(
  work: () => Promise<T>,
  waysOut: WayOut[] = [],
): Promise<T | undefined> {
  try {
    return await work();
  } catch (error) {
    if (!needsPassphrase(error)) throw error;
    return (await askPassphrase(error.message, waysOut)) ? withPassphrase(work, waysOut) : undefined;
  }
}
