import { useState } from "react";
import { api, isNotFound } from "@/api";
import { useLive } from "@/state/live";
import { withPassphrase } from "@/state/passphrase";
import { useSetup } from "@/state/project";
import { startAdding } from "@/state/serverActions";
import { useSavedServers } from "@/state/servers";
import { Button, Checkbox, Dialog, DialogFooter, useSubmit, Verbatim, Warning } from "@/ui";
import { makeProject } from "./setup";

const close = () => useSetup.setState({ folder: undefined });

const draftOf = (folder: string, saved: string[]) => withPassphrase(() => api.DraftProject(folder, saved));

/** Shows the file that would make a folder a project, before anything is written. */
export function SetupDialog({ folder }: { folder: string }) {
  const saved = useSavedServers();
  const [chosen, setChosen] = useState<string[]>([]);
  const [tries, setTries] = useState(0);
  const isBare = isNotFound(useLive(draftOf, [folder, []], { revision: tries }).error);
  const { data: draft, error } = useLive(draftOf, [folder, chosen], { revision: tries, keepPrevious: true });
  const { submit, busy, refusal } = useSubmit(async () => {
    if (draft) await makeProject(folder, chosen, draft.text, draft.notes).finally(() => setTries(tries + 1));
  });
  const choose = (name: string, on: boolean) =>
    setChosen(on ? [...chosen, name] : chosen.filter((other) => other !== name));
  const addServer = () => {
    close();
    startAdding();
  };

  return (
    <Dialog title="Make this folder a project" wide onClose={close}>
      <form onSubmit={submit} className="flex min-h-0 flex-col">
        <div className="flex flex-col gap-3 overflow-y-auto px-5 pb-5">
          <p className="text-muted wrap-anywhere">
            A project keeps its servers, environments and tests in git, so that every clone of{" "}
            <span className="text-ink">{folder}</span> can run them.
          </p>
          {isBare && (
            <fieldset className="flex min-w-0 flex-col gap-0.5">
              <legend className="mb-1.5">
                The folder has no config such as <span className="mono">.mcp.json</span>.{" "}
                {saved.length > 0
                  ? "Choose among your saved servers."
                  : "Save a server first, and then come back."}
              </legend>
              {saved.map(({ name, target }) => (
                <Checkbox
                  key={name}
                  checked={chosen.includes(name)}
                  onChange={(on) => choose(name, on)}
                  label={
                    <>
                      <span className="max-w-48 shrink-0 truncate font-medium">{name}</span>
                      <span className="mono truncate text-faint">{target}</span>
                    </>
                  }
                />
              ))}
            </fieldset>
          )}
          {draft && (
            <section aria-label="patchbay.yaml" className="flex flex-col gap-1.5">
              <p className="text-muted">
                This is written to <span className="mono text-ink">patchbay.yaml</span>. Each server is then
                started, for a snapshot and a first flow. Only tools that are marked read-only are called, and
                .env is kept out of git.
              </p>
              {draft.notes.map((note) => (
                <Warning key={note} text={note} />
              ))}
              <Verbatim text={draft.text.trimEnd()} />
            </section>
          )}
        </div>
        <DialogFooter refusal={refusal || (isNotFound(error) ? "" : error?.message)}>
          <p className="flex-1 text-faint text-sm">Nothing is overwritten.</p>
          <Button onClick={close}>Cancel</Button>
          {isBare && saved.length === 0 ? (
            <Button variant="primary" onClick={addServer}>
              Add a server
            </Button>
          ) : (
            <Button type="submit" variant="primary" disabled={busy || !draft}>
              Make the project
            </Button>
          )}
        </DialogFooter>
      </form>
    </Dialog>
  );
}
