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

/** Resolves to whether the work is worth trying again. One answer settles all who are asking. */
export function askPassphrase(reason: string, waysOut: WayOut[] = []): Promise<boolean> {
  return new Promise((resolve) => {
    const earlier = usePassphrasePrompt.getState().prompt;
    const settle = (tryAgain: boolean) => {
      usePassphrasePrompt.setState({ prompt: undefined });
      earlier?.settle(tryAgain);
      resolve(tryAgain);
    };
    usePassphrasePrompt.setState({ prompt: { reason, waysOut, settle } });
  });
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
