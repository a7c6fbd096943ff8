import { useEffect, useRef, useState } from "react";
import { api, type Failure, type Model } from "@/api";
import { withPassphrase } from "@/state/passphrase";
import { errorMessage, formatDuration, toast } from "@/ui";

interface Progress {
  doing?: string;
  failure?: Failure;
  /** The failure is that of a try, and the model could be saved all the same. */
  mayInsist?: boolean;
  refusal?: string;
}

/** Lists, tries and saves a model. Only the latest piece of work counts, and none once the form has closed. */
export function useModelWork(previousName: string, onSaved: (name: string) => void) {
  const [progress, setProgress] = useState<Progress>({});
  const [ids, setIds] = useState<string[]>();
  const latest = useRef(0);
  useEffect(() => () => void latest.current++, []);

  async function attempt(doing: string, work: (isWanted: () => boolean) => Promise<Progress | undefined>) {
    const mine = ++latest.current;
    const isWanted = () => latest.current === mine;
    setProgress({ doing });
    const outcome = await work(isWanted).catch((error) => ({ refusal: errorMessage(error) }));
    if (isWanted()) setProgress(outcome ?? {});
  }

  async function store(model: Model, detail: string): Promise<undefined> {
    const name = await withPassphrase(() => api.SaveModel({ previousName, model }));
    if (!name) return;
    // A new one shows where it was asked for.
    if (previousName) toast(`Saved ${name}${detail}`);
    onSaved(name);
  }

  return {
    ...progress,
    ids,
    /** For when what was found out no longer holds. */
    forget({ alsoIds }: { alsoIds: boolean }) {
      latest.current++;
      setProgress({});
      if (alsoIds) setIds(undefined);
    },
    list: (model: Model) =>
      attempt("Asking for its models", async (isWanted) => {
        const listed = await withPassphrase(() => api.OfferedModels({ previousName, model }));
        if (isWanted()) setIds(listed?.failure ? undefined : listed?.ids);
        return { failure: listed?.failure };
      }),
    tryAndSave: (model: Model) =>
      attempt(`Trying ${model.id}`, async (isWanted) => {
        const tried = await withPassphrase(() => api.TryModel({ previousName, model }));
        if (!tried || tried.failure || !isWanted()) return { failure: tried?.failure, mayInsist: true };
        return store(model, `, which answered in ${formatDuration(tried.ms)}`);
      }),
    save: (model: Model) => attempt("Saving", () => store(model, "")),
  };
}
