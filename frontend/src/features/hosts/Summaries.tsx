import { CircleCheck, CircleHelp, CircleX, TriangleAlert } from "lucide-react";
import type { Host, HostColumn } from "@/api";
import { cx } from "@/ui";
import { summaryOf } from "./effects";

function standing(host: Host, column: HostColumn) {
  if (column.refusesList || column.refused + column.hiddenBy + column.dropped > 0)
    return [CircleX, "text-danger"] as const;
  if (column.cut + column.altered > 0) return [TriangleAlert, "text-warn"] as const;
  return host.rules > 0 ? ([CircleCheck, "text-ok"] as const) : ([CircleHelp, "text-faint"] as const);
}

/** A sentence for each host. */
export function Summaries({ columns }: { columns: (HostColumn & { of: Host })[] }) {
  return (
    <ul
      aria-label="Summary"
      className="grid min-h-10 @2xl:grid-cols-2 gap-x-6 overflow-y-auto border-b px-4 py-2"
    >
      {columns.map((column) => {
        const [Icon, colour] = standing(column.of, column);
        return (
          <li key={column.host} className="flex gap-2 py-0.5">
            <Icon size={14} aria-hidden className={cx("mt-[3px] shrink-0", colour)} />
            <span className="w-22 shrink-0 font-medium">{column.of.label}</span>
            <span className="text-muted">{summaryOf(column.of, column)}</span>
          </li>
        );
      })}
    </ul>
  );
}
