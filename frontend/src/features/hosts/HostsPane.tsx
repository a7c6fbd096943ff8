import { Check, CircleCheck, Grid3x3, Plus } from "lucide-react";
import { useState } from "react";
import { api, type Host } from "@/api";
import { actions } from "@/state/actions";
import { useHosts } from "@/state/hosts";
import { useLayout } from "@/state/layout";
import { useLive } from "@/state/live";
import { useServer, useToolsCaveats } from "@/state/servers";
import { Button, Checkbox, EmptyState, formatCount, repeatable, ViewBar } from "@/ui";
import { Details } from "./Details";
import { type Cell, Matrix } from "./Matrix";
import { Summaries } from "./Summaries";

/** What each chosen host would refuse, drop, cut or alter of a server's tools. */
export function HostsPane({ server }: { server: string }) {
  const view = useServer(server);
  const { afterCount, whyNone } = useToolsCaveats(server);
  const hosts = useHosts();
  const remembered = useLayout((layout) => layout.hosts);
  const chosen = hosts.map(({ id }) => id).filter((id) => remembered.includes(id));
  const { data: matrix, error } = useLive(api.HostMatrix, hosts.length > 0 ? [server, chosen] : null, {
    revision: view?.catalogRevision,
    keepPrevious: true,
  });
  const [onlyAffected, setOnlyAffected] = useState(false);
  const [picked, setPicked] = useState<Cell>();

  // The matrix names its own columns, since it may still be that of the last choice.
  const columns = (matrix?.columns ?? []).flatMap((column) =>
    hosts.filter(({ id }) => id === column.host).map((of) => ({ ...column, of })),
  );
  const all = matrix?.rows ?? [];
  const rows = onlyAffected ? all.filter(({ cells }) => cells.some(Boolean)) : all;
  const tools = all.filter(({ position }) => position >= 0).length;
  const pickedColumn = columns.findIndex(({ host }) => host === picked?.host);
  const pickedRow = all.find(({ name, position }) => position === picked?.position && name === picked.name);
  const cell = pickedRow?.cells[pickedColumn] ? picked : undefined;
  const connected = view?.status === "connected";

  return (
    <section aria-label="Hosts" className="@container flex min-h-0 flex-1 flex-col">
      <ViewBar
        summary={`What hosts do with ${tools > 0 ? formatCount(tools, "tool") + afterCount : "its tools"}`}
      >
        <Checkbox
          label="Only affected tools"
          className="whitespace-nowrap text-muted text-sm"
          checked={onlyAffected}
          onChange={(checked) => setOnlyAffected(checked)}
        />
      </ViewBar>
      <Choice hosts={hosts} chosen={chosen} />
      {!matrix ? (
        <EmptyState>{error?.message ?? "Checking…"}</EmptyState>
      ) : tools === 0 ? (
        <EmptyState icon={Grid3x3} keys={connected ? undefined : actions.connect.keys}>
          {connected
            ? (whyNone ?? "This server lists no tools for a model.")
            : "Connect to see what each host would do with its tools."}
        </EmptyState>
      ) : columns.length === 0 ? (
        <EmptyState icon={Grid3x3}>Choose the hosts that your users have.</EmptyState>
      ) : (
        <>
          <Summaries columns={columns} />
          {rows.length === 0 ? (
            <EmptyState icon={CircleCheck}>No known rule of these hosts affects a tool.</EmptyState>
          ) : (
            <Matrix
              server={server}
              hosts={columns.map(({ of }) => of)}
              rows={rows}
              chosen={cell}
              onChoose={setPicked}
            />
          )}
          {cell && (
            <Details
              server={server}
              cell={cell}
              hostLabel={columns[pickedColumn]?.of.label ?? ""}
              onClose={() => setPicked(undefined)}
            />
          )}
        </>
      )}
    </section>
  );
}

function Choice({ hosts, chosen }: { hosts: Host[]; chosen: string[] }) {
  return (
    <fieldset
      aria-label="Hosts to check"
      className="flex shrink-0 flex-wrap gap-1 border-b px-3 py-2"
      {...repeatable}
    >
      {hosts.map(({ id, label, rules }) => {
        const on = chosen.includes(id);
        return (
          <Button
            key={id}
            variant="ghost"
            size="sm"
            icon={on ? Check : Plus}
            aria-pressed={on}
            title={`${formatCount(rules, "rule")} · --host ${id}`}
            onClick={() =>
              useLayout.setState({ hosts: on ? chosen.filter((other) => other !== id) : [...chosen, id] })
            }
          >
            {label}
          </Button>
        );
      })}
    </fieldset>
  );
}
