import { createContext, use, useState } from "react";
import { api, type ServerView } from "@/api";
import { withPassphrase } from "@/state/passphrase";
import { losesMask, masksIn, splitAtMasks } from "@/widgets/exact-text/masks";

/** The saved server that the form's masks belong to, as it was when the form opened. A new server has none. */
export const SavedAs = createContext<ServerView | undefined>(undefined);

/** The change that took a mask out of a value. */
interface Loss {
  before: string;
  after: string;
  revealed: boolean;
}

/** The saved secrets in one value: fetching them, and the way back after a change has taken one out. */
export function useSavedSecrets(value: string, onChange: (value: string) => void) {
  const savedAs = use(SavedAs);
  const [lastLoss, setLastLoss] = useState<Loss>();
  const loss = lastLoss && losesMask(lastLoss.before, value) ? lastLoss : undefined;

  return {
    masked: savedAs !== undefined && masksIn(value).length > 0,
    loss,
    change(next: string, revealed = false) {
      // The first loss is kept, since it leads back to all of the secrets.
      if (savedAs && !loss && losesMask(value, next)) setLastLoss({ before: value, after: next, revealed });
      onChange(next);
    },
    restore() {
      if (loss) onChange(loss.before);
      setLastLoss(undefined);
    },
    /** The value with its secrets in it. Undefined if the user gave up at the passphrase. */
    fetchRevealed: () =>
      withPassphrase(async () => {
        const pieces = splitAtMasks(value).map((piece, at) =>
          savedAs && at % 2 ? api.RevealSecret(savedAs.name, savedAs.revision, piece) : piece,
        );
        return (await Promise.all(pieces)).join("");
      }),
  };
}
