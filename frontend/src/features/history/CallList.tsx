import { type ReactNode, useEffect, useMemo, useState } from "react";
import type { CallSummary } from "@/api";
import { actions } from "@/state/actions";
import { useServer } from "@/state/servers";
import { EmptyState, formatCount, formatDay, PointMenu, useRows, useStable } from "@/ui";
import { CallRow, rowHeight } from "./CallRow";
import { type CallActions, callMenu } from "./menu";
import { pageSize } from "./paging";
import { SelectionBar } from "./SelectionBar";
import { type CallQuery, useCalls } from "./useCalls";
import { useSelection } from "./useSelection";

/** The calls, with a day's name before its latest one. */
function withDays(calls: CallSummary[]): (CallSummary | number)[] {
  const dayOf = (call?: CallSummary) => call && new Date(call.startedAt).setHours(0, 0, 0, 0);
  return calls.flatMap((call, at) =>
    dayOf(call) === dayOf(calls[at - 1]) ? [call] : [call.startedAt, call],
  );
}

interface CallListProps {
  query: CallQuery;
  /** What an empty list says while a search or a filter is at work. */
  noMatch?: ReactNode;
  shownId?: number;
  callActions?: CallActions;
}

export function CallList({ query, noMatch, shownId, callActions }: CallListProps) {
  const { server, name } = query;
  const { data, error, more } = useCalls(query);
  const unrecorded = useServer(server)?.definition.noHistory;
  const [menu, setMenu] = useState<{ x: number; y: number; ids: number[] }>();
  const rows = useMemo(() => withDays(data?.calls ?? []), [data]);
  const selection = useSelection(data?.calls ?? [], shownId);
  const [list, scroller] = useRows(rows.length, rowHeight, { overscan: 6, paddingStart: 4, paddingEnd: 4 });
  const items = list.getVirtualItems();
  const nearEnd = (items.at(-1)?.index ?? 0) > rows.length - pageSize / 4;
  useEffect(() => {
    if (nearEnd) more();
  });
  // biome-ignore lint/correctness/useExhaustiveDependencies: another query's answer starts afresh.
  useEffect(() => {
    scroller.current?.scrollTo(0, 0);
    selection.clear();
  }, [data?.key]);
  const callsOf = (ids: number[]) => (data?.calls ?? []).filter(({ id }) => ids.includes(id)).reverse();
  const menuOf = (ids: number[]) => callMenu(callsOf(ids), selection.clear, callActions);
  const onClick = useStable(selection.onClick);
  const onMenu = useStable((at: { x: number; y: number }, { id }: CallSummary) =>
    setMenu({ ...at, ids: selection.ids.includes(id) ? selection.ids : [id] }),
  );
  const [only, ...others] = callsOf(menu?.ids ?? []);

  if (error) return <EmptyState>{error.message}</EmptyState>;
  if (data?.calls.length === 0 && noMatch) return noMatch;
  if (data?.calls.length === 0 && unrecorded)
    return <EmptyState>Recording is off. Edit the server to turn it on.</EmptyState>;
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
            return typeof row === "number" ? (
              <li
                key={`day ${index}`}
                aria-hidden
                style={{ top: start, height: rowHeight }}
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
                onClick={onClick}
                onMenu={onMenu}
                top={start}
              />
            );
          })}
        </ul>
      </div>
      {selection.ids.length > 0 && (
        <SelectionBar ids={selection.ids} menu={menuOf(selection.ids)} onClear={selection.clear} />
      )}
      {menu && only && (
        <PointMenu at={menu} label="Call actions" items={menuOf(menu.ids)} onClose={() => setMenu(undefined)}>
          <span className="truncate text-faint text-sm">
            {others.length > 0 ? formatCount(others.length + 1, "call") : only.name || only.method}
          </span>
        </PointMenu>
      )}
    </>
  );
}
