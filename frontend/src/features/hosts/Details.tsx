import { X } from "lucide-react";
import { api, type HostFault } from "@/api";
import { useLive } from "@/state/live";
import { useServer } from "@/state/servers";
import { Badge, formatNumber, IconButton, Visible } from "@/ui";
import { SourceLink } from "@/widgets/source-link/SourceLink";
import { effects } from "./effects";
import { type Cell, rowLabel } from "./Matrix";

interface DetailsProps {
  server: string;
  cell: Cell;
  hostLabel: string;
  onClose: () => void;
}

/** All that one host does to one tool. */
export function Details({ server, cell, hostLabel, onClose }: DetailsProps) {
  const { data: faults, error } = useLive(api.HostCell, [server, cell.host, cell.position], {
    revision: useServer(server)?.catalogRevision,
  });
  return (
    <section aria-label="Details" className="flex h-64 max-h-[40%] shrink-0 flex-col border-t bg-panel">
      <header className="flex h-9 shrink-0 items-center gap-1.5 border-b pr-2 pl-4">
        <Visible
          as="h2"
          className={cell.name ? "mono truncate font-medium" : "font-medium"}
          text={rowLabel(cell)}
        />
        <span className="flex-1 whitespace-nowrap text-muted">in {hostLabel}</span>
        <IconButton icon={X} label="Close the details" onClick={onClose} />
      </header>
      <div className="min-h-0 flex-1 select-text divide-y overflow-y-auto px-4">
        {error && <p className="py-3 text-danger">{error.message}</p>}
        {faults?.map((fault) => (
          <Fault key={fault.rule} fault={fault} />
        ))}
      </div>
    </section>
  );
}

function Fault({ fault }: { fault: HostFault }) {
  const { phrase, icon, tone } = effects[fault.effect];
  return (
    <article className="py-3">
      <p className="mb-2 flex items-center gap-2">
        <Badge tone={tone} icon={icon}>
          {phrase}
        </Badge>
        <span className="mono text-faint">{fault.rule}</span>
      </p>
      <dl className="grid grid-cols-[3.5rem_minmax(0,1fr)] items-baseline gap-x-3 gap-y-1 [&>dt]:text-faint [&>dt]:text-sm">
        <dt>Why</dt>
        <dd>{fault.reason}</dd>
        <dt>Where</dt>
        <dd className="wrap-anywhere">
          {fault.places.map(({ path, what }) => (
            <p key={path + what}>
              <Visible as="code" className="mono" text={path} />{" "}
              <Visible className="text-muted" text={what} />
            </p>
          ))}
          {fault.more > 0 && <p className="text-faint">and {formatNumber(fault.more)} more</p>}
        </dd>
        <dt>Fix</dt>
        <dd>{fault.fix}</dd>
        <dt>Source</dt>
        <dd>
          <SourceLink source={fault.source} />
        </dd>
      </dl>
    </article>
  );
}
