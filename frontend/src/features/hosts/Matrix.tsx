import { Check, Minus } from "lucide-react";
import type { Host, HostRow } from "@/api";
import { openTab, toolPlace } from "@/state/tabs";
import { Badge, useRows, Visible, visibleText } from "@/ui";
import { effects } from "./effects";

const rowHeight = 28;
const nameWidth = 180;
const hostWidth = 96;

/** A cell goes by its tool's name too, since a new list can put another tool in its place. */
export interface Cell {
  host: string;
  name: string;
  position: number;
}

export const rowLabel = ({ name, position }: Omit<Cell, "host">) =>
  position < 0 ? "The whole list" : name || `Tool ${position + 1}`;

interface MatrixProps {
  server: string;
  hosts: Host[];
  rows: HostRow[];
  chosen?: Cell;
  onChoose: (cell: Cell) => void;
}

/** Tools by hosts. Only the rows on screen are drawn. */
export function Matrix({ server, hosts, rows, chosen, onChoose }: MatrixProps) {
  const [list, scroller] = useRows(rows.length, rowHeight, { overscan: 8 });
  const items = list.getVirtualItems();
  return (
    <div ref={scroller} className="min-h-28 flex-1 scroll-pt-8 overflow-auto">
      <div style={{ height: list.getTotalSize() + rowHeight }}>
        <table
          aria-label="Tools by hosts"
          aria-rowcount={rows.length + 1}
          className="w-full table-fixed border-separate border-spacing-0"
          style={{ minWidth: nameWidth + hosts.length * hostWidth }}
        >
          <thead className="sticky top-0 z-20 text-left text-faint text-sm">
            <tr style={{ height: rowHeight }} className="*:border-b *:bg-panel *:font-medium">
              <th className="sticky left-0 pl-4">Tool</th>
              {hosts.map(({ id, label }) => (
                <th key={id} style={{ width: hostWidth }} className="truncate pl-2.5">
                  {label}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            <tr aria-hidden style={{ height: items[0]?.start ?? 0 }} />
            {items.map(({ index }) => {
              const row = rows[index];
              return row && <Row key={row.position} {...{ server, hosts, row, index, chosen, onChoose }} />;
            })}
          </tbody>
        </table>
      </div>
    </div>
  );
}

function Row(props: Omit<MatrixProps, "rows"> & { row: HostRow; index: number }) {
  const { server, hosts, row, index, chosen, onChoose } = props;
  const { name, position } = row;
  const label = rowLabel(row);
  return (
    <tr
      aria-rowindex={index + 2}
      style={{ height: rowHeight }}
      className="*:border-b *:py-0 hover:*:bg-panel"
    >
      <th scope="row" className="sticky left-0 z-10 bg-canvas pr-2 pl-4 text-left font-normal">
        {name ? (
          <button
            type="button"
            title={visibleText(name)}
            onClick={() => openTab(toolPlace(server, name))}
            className="mono block h-6 max-w-full truncate rounded-sm hover:underline"
          >
            <Visible text={name} />
          </button>
        ) : (
          label
        )}
      </th>
      {hosts.map((host, at) => {
        const effect = row.cells[at];
        if (!effect) {
          const [Icon, word] = host.rules > 0 ? [Check, "Nothing found"] : [Minus, "Not known"];
          return (
            <td key={host.id} className="pl-2.5 text-faint">
              <Icon size={12} role="img" aria-label={word} />
            </td>
          );
        }
        const { word, icon, tone } = effects[effect];
        return (
          <td key={host.id}>
            <button
              type="button"
              aria-label={`${host.label} ${effect} ${visibleText(label)}`}
              aria-pressed={chosen?.host === host.id && chosen.position === position}
              onClick={() => onChoose({ host: host.id, name, position })}
              className="flex h-6 items-center rounded-md px-1 hover:bg-selected aria-pressed:ring-1 aria-pressed:ring-accent"
            >
              <Badge tone={tone} icon={icon}>
                {word}
              </Badge>
            </button>
          </td>
        );
      })}
    </tr>
  );
}
