import { useEffect, useEffectEvent, useState } from "react";
import { api, type ContractChanges, type Membership } from "@/api";
import { useAction } from "@/state/actions";
import { approveProject } from "@/state/approval";
import { compareDefinitions, useComparisons } from "@/state/environments";
import { withPassphrase } from "@/state/passphrase";
import { useServer } from "@/state/servers";
import { useActiveServerName, useTabs } from "@/state/tabs";
import { Button, Dialog, DialogFooter, errorMessage, formatCount, Options, Select } from "@/ui";
import { ChangeList } from "./ChangeList";
import { countOf } from "./useChanges";

const close = () => useComparisons.setState({ definitions: undefined });

/** Compares what a project's server lists in two environments. Mounted once. */
export function EnvironmentChanges() {
  const { definitions } = useComparisons();
  const active = useServer(useActiveServerName());
  const view = useServer(definitions?.server);
  useAction(
    "compareDefinitions",
    () => active && compareDefinitions(active.name),
    Boolean(active?.project?.others.length),
  );
  const isGone = definitions !== undefined && !view?.project;
  useEffect(() => {
    if (isGone) close();
  }, [isGone]);
  if (!definitions || !view?.project) return null;
  return <Comparison server={view.name} member={view.project} wanted={definitions.environment} />;
}

interface Outcome {
  from: string;
  to: string;
  changes?: ContractChanges;
  error?: string;
}

function Comparison({ server, member, wanted }: { server: string; member: Membership; wanted?: string }) {
  const [other, setOther] = useState(wanted ?? member.others[0] ?? "");
  const [outcome, setOutcome] = useState<Outcome>();
  const isBusy = outcome !== undefined && !outcome.changes && !outcome.error;
  const compare = async () => {
    const sides = { from: member.environment, to: other };
    setOutcome(sides);
    try {
      const changes =
        (await approveProject()) && (await withPassphrase(() => api.CompareDefinitions(server, other)));
      setOutcome(changes ? { ...sides, changes } : undefined);
    } catch (error) {
      setOutcome({ ...sides, error: errorMessage(error) });
    }
  };
  const compareIfAsked = useEffectEvent(() => void (wanted && compare()));
  useEffect(() => compareIfAsked(), []);
  // A row opens its definition, which the dialog would cover.
  useEffect(() => useTabs.subscribe((now, before) => now.activeId !== before.activeId && close()), []);

  const changes = outcome?.changes;
  const count = changes ? countOf(changes) : 0;
  return (
    <Dialog title={`Compare the definitions of ${member.name}`} widest onClose={close}>
      <div className="flex shrink-0 items-center gap-2 border-b px-5 pb-3">
        <span className="text-muted">From</span>
        <span className="font-medium">{member.environment}</span>
        <span className="text-muted">to</span>
        <Select
          aria-label="Other environment"
          className="w-44"
          disabled={isBusy}
          value={other}
          onChange={(name) => {
            setOther(name);
            setOutcome(undefined);
          }}
        >
          <Options entries={member.others.map((name) => [name, name])} />
        </Select>
      </div>
      {changes && count > 0 ? (
        <div className="min-h-0 overflow-y-auto px-1">
          <ChangeList server={server} changes={changes} />
        </div>
      ) : (
        <p role="status" className="px-5 py-12 text-center text-muted">
          {changes
            ? `${outcome.from} and ${outcome.to} have the same definitions.`
            : isBusy
              ? "Listing both…"
              : "This connects to both, and calls no tool."}
        </p>
      )}
      <DialogFooter refusal={outcome?.error}>
        <p className="flex-1 text-faint text-sm">
          {count > 0 && `${formatCount(count, "change")} from ${outcome?.from} (−) to ${outcome?.to} (+)`}
        </p>
        <Button onClick={close}>Done</Button>
        <Button variant={changes ? "secondary" : "primary"} disabled={isBusy} onClick={compare}>
          {changes ? "Compare again" : "Compare"}
        </Button>
      </DialogFooter>
    </Dialog>
  );
}
