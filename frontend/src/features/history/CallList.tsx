import { useVirtualizer } from "@tanstack/react-virtual";
import { useEffect, useMemo, useRef, useState } from "react";
import { api, type CallSummary } from "@/api";
import { actions } from "@/state/actions";
import { useLive } from "@/state/live";
import { EmptyState, formatDay } from "@/ui";
import { CallRow } from "./CallRow";
import { type Loaded, loadHistory, pageSize } from "./paging";
import { SelectionBar } from "./SelectionBar";
import { useSelection } from "./useSelection";

const rowHeight = 26;
// A quick call paints its result first, and then enters the list once, already finished.
const refreshDelayMs = 80;

/** The calls, with a day's name before its latest one. */
function withDays(calls: CallSummary[]): (CallSummary | number)[] {
  const dayOf = (call?: CallSummary) => call && new Date(call.startedAt).setHours(0, 0, 0, 0);
  return calls.flatMap((call, at) =>
    dayOf(call) === dayOf(calls[at - 1]) ? [call] : [call.startedAt, call],
  );
}

interface CallListProps {
  /** Empty for any. */
  server: string;
  method: string;
  name: string;
  shownId?: number;
}

export function CallList({ server, method, name, shownId }: CallListProps) {
  const [wanted, setWanted] = useState(pageSize);
  const held = useRef<Loaded<CallSummary>>(undefined);
  const fetchPage = (before: number) => api.History({ server, method, name, before, limit: pageSize });
  const { data, error } = useLive(
    ["history", server, method, name, wanted],
    () => loadHistory(fetchPage, held.current, wanted),
    {
      topic: "calls",
      delayMs: refreshDelayMs,
      keepPrevious: true,
    },
  );
  held.current = data;

  const rows = useMemo(() => withDays(data?.calls ?? []), [data]);
  const selection = useSelection(data?.calls ?? [], shownId);
  const scroller = useRef<HTMLDivElement>(null);
  const list = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => rowHeight,
    overscan: 6,
    paddingStart: 4,
    paddingEnd: 4,
  });
  const items = list.getVirtualItems();
  const nearEnd = (items.at(-1)?.index ?? 0) > rows.length - pageSize / 4;
  useEffect(() => {
    if (nearEnd && data && !data.complete) setWanted(data.calls.length + pageSize);
  }, [nearEnd, data]);

  if (error) return <EmptyState>{error.message}</EmptyState>;
  if (data?.calls.length === 0) {
    return (
      <EmptyState keys={actions.run.keys}>
        {name ? "Its calls are kept here." : "Run a tool, and the call is kept here."}
      </EmptyState>
    );
  }
  return (
    <>
      <div ref={scroller} className="min-h-0 flex-1 overflow-y-auto">
        <ul
          aria-label="Calls"
          onKeyDown={selection.onKeyDown}
          className="relative"
          style={{ height: list.getTotalSize() }}
        >
          {items.map(({ index, start }) => {
            const row = rows[index] ?? 0;
            const place = { top: start, height: rowHeight };
            return typeof row === "number" ? (
              <li
                key={`day ${index}`}
                aria-hidden
                style={place}
                className="absolute inset-x-3.5 flex items-center font-medium text-faint text-xs"
              >
                {formatDay(row)}
              </li>
            ) : (
              <CallRow
                key={row.id}
                call={row}
                showServer={!server}
                shown={row.id === shownId}
                selected={selection.ids.length > 0 ? selection.ids.includes(row.id) : undefined}
                onClick={selection.onClick}
                style={place}
              />
            );
          })}
        </ul>
      </div>
      {selection.ids.length > 0 && <SelectionBar ids={selection.ids} onClear={selection.clear} />}
    </>
  );
}
