import { create } from "zustand";
import { needsPassphrase } from "@/api";

/** Another way forward than the passphrase. Choosing it tries again, as unlocking does. */
export interface WayOut {
  label: string;
  detail: string;
  choose: () => void | Promise<void>;
}

export interface PassphrasePrompt {
  reason: string;
  waysOut: WayOut[];
  settle: (tryAgain: boolean) => void;
}

export const usePassphrasePrompt = create<{ prompt?: PassphrasePrompt }>(() => ({}));

/** Does the work, asking for the passphrase if it needs one. Undefined means that the user gave up. */
export async function withPassphrase<T>(
  work: () => Promise<T>,
  waysOut: WayOut[] = [],
): Promise<T | undefined> {
  try {
    return await work();
  } catch (error) {
    if (!needsPassphrase(error)) throw error;
    const tryAgain = await new Promise<boolean>((resolve) => {
      const earlier = usePassphrasePrompt.getState().prompt;
      const settle = (answer: boolean) => {
        usePassphrasePrompt.setState({ prompt: undefined });
        earlier?.settle(answer);
        resolve(answer);
      };
      usePassphrasePrompt.setState({ prompt: { reason: error.message, waysOut, settle } });
    });
    return tryAgain ? withPassphrase(work, waysOut) : undefined;
  }
}
