import { api } from "@/api";
import { withPassphrase } from "@/state/passphrase";
import { useServers } from "@/state/servers";
import { Button, toast } from "@/ui";

interface OutsiderProps {
  server: string;
  busy: boolean;
  /** Saves, after a remedy that gives false if the user backs out. */
  onMend: (remedy: () => Promise<boolean>) => void;
}

/** The ways to save a call to a server that the project does not have. */
export function Outsider({ server, busy, onMend }: OutsiderProps) {
  const servers = useServers();
  const own = servers.flatMap(({ project }) => (project ? [project.name] : []));
  const canAdd = servers.some(({ name }) => name === server) && !own.includes(server);
  const add = async () => {
    const notes = await withPassphrase(() => api.AddToProject(server));
    if (notes) toast([`Added ${server} to patchbay.yaml.`, ...notes].join(" "), { whole: true });
    return notes !== undefined;
  };
  return (
    <div role="alert" className="flex shrink-0 flex-col gap-2.5 border-t bg-warn-soft px-5 py-3">
      <p className="wrap-anywhere">
        <span className="font-medium">{server}</span> is not one of the project's servers, so a clone could
        not run this step.{!canAdd && own.length === 0 && " Add it to patchbay.yaml first."}
      </p>
      <div className="flex max-h-28 flex-wrap gap-2 overflow-y-auto empty:hidden">
        {canAdd && (
          <Button disabled={busy} onClick={() => onMend(add)}>
            Add it to the project
          </Button>
        )}
        {own.map((name) => (
          <Button
            key={name}
            disabled={busy}
            onClick={() => onMend(() => api.TakeFor(server, name).then(() => true))}
          >
            Use the project's server {name}
          </Button>
        ))}
      </div>
    </div>
  );
}
