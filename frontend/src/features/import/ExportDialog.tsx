import { Copy, Info } from "lucide-react";
import { useState } from "react";
import { api } from "@/api";
import { actions } from "@/state/actions";
import { useLive } from "@/state/live";
import { withPassphrase } from "@/state/passphrase";
import { useServers } from "@/state/servers";
import { closeExport } from "@/state/transfer";
import { Button, Checkbox, Dialog, DialogFooter, Options, Select, toast, toastError } from "@/ui";
import { TapCommands } from "./TapCommands";

const write = (hostId: string, names: string[], tapped: boolean) =>
  withPassphrase<{ text: string; notes: string[]; commands?: string[] }>(() =>
    (tapped ? api.ExportTapped : api.Export)(hostId, names),
  );

type Props = { names: string[]; initial: string[]; tapped: boolean };

/** Writes the chosen servers as another host wants them, or `tapped`. `names` are all that are saved. */
export function ExportDialog({ names, initial, tapped }: Props) {
  const hosts = useLive(api.ExportHosts, []).data ?? [];
  const [hostId, setHostId] = useState("");
  const [ticked, setTicked] = useState(initial);
  const host = hosts.find(({ id }) => id === hostId) ?? hosts[0];
  const chosen = names.filter((name) => ticked.includes(name));
  const choice = JSON.stringify([hostId, ticked]);
  // Nothing is lost with the choice that the dialog began with, or one that has been copied.
  const [settledChoice, setSettledChoice] = useState(choice);
  const revisions = useServers().map(({ revision }) => revision);
  const { data: snippet, error } = useLive(
    write,
    host && chosen.length > 0 ? [host.id, chosen, tapped] : null,
    { revision: revisions, keepPrevious: true },
  );

  // The snippet on screen can be a click behind.
  const copy = async () => {
    const written = await write(host?.id ?? "", chosen, tapped);
    if (!written) return;
    await api.CopyText(written.text);
    setSettledChoice(choice);
    toast(`Copied for ${host?.name}`);
  };

  return (
    <Dialog
      title={(tapped ? actions.tapServers : actions.exportServers).title}
      wide
      edited={choice !== settledChoice}
      onClose={closeExport}
    >
      <div className="grid h-112 min-h-0 grid-cols-[176px_minmax(0,1fr)] grid-rows-[auto_minmax(0,1fr)] gap-3 px-5 pt-1 pb-4">
        <Select aria-label="Host" value={host?.id ?? ""} onChange={setHostId}>
          <Options entries={hosts.map(({ id, name }) => [id, name])} />
        </Select>
        <p className="self-center text-faint text-sm wrap-anywhere">
          Merge into <span className="mono text-muted">{host?.file}</span>
        </p>
        <fieldset
          aria-label="Servers"
          className="-ml-1 flex min-w-0 flex-col overflow-y-auto pr-2 pl-1 *:shrink-0"
        >
          {names.length > 1 && (
            <Checkbox
              label="All servers"
              className="mb-1 border-b pb-1.5 text-muted"
              checked={chosen.length === names.length}
              onChange={(checked) => setTicked(checked ? names : [])}
            />
          )}
          {names.map((name) => (
            <Checkbox
              key={name}
              label={
                <span title={name} className="truncate">
                  {name}
                </span>
              }
              checked={chosen.includes(name)}
              onChange={(checked) =>
                setTicked(checked ? [...chosen, name] : chosen.filter((other) => other !== name))
              }
            />
          ))}
        </fieldset>
        <div className="-m-0.5 -mr-3 flex min-h-0 flex-col gap-3 overflow-y-auto p-0.5 pr-3">
          <section
            aria-label="Snippet"
            // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
            tabIndex={0}
            className="min-h-24 flex-1 overflow-auto rounded-md border bg-panel px-3 py-2"
          >
            <pre className="mono whitespace-pre-wrap wrap-anywhere">{snippet?.text}</pre>
            {chosen.length === 0 && <p className="text-faint">Choose a server to see its snippet.</p>}
          </section>
          <TapCommands commands={snippet?.commands ?? []} />
          <ul className="flex shrink-0 flex-col gap-1 text-muted text-sm empty:hidden">
            {snippet?.notes.map((note) => (
              <li key={note} className="flex gap-2 wrap-anywhere">
                <Info size={13} aria-hidden className="mt-0.5 shrink-0 text-faint" />
                {note}
              </li>
            ))}
          </ul>
        </div>
      </div>
      <DialogFooter refusal={error?.message}>
        <p className="flex-1 text-faint text-sm">
          {tapped ? "Restart the host, and its calls show in History. " : ""}References stand in for secrets
          only.
        </p>
        <Button onClick={closeExport}>Done</Button>
        <Button
          variant="primary"
          icon={Copy}
          disabled={chosen.length === 0 || error !== undefined}
          onClick={() => copy().catch(toastError)}
        >
          Copy
        </Button>
      </DialogFooter>
    </Dialog>
  );
}
