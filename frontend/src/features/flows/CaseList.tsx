import { Circle } from "lucide-react";
import { type KeyboardEvent, type RefObject, useEffect, useId, useState } from "react";
import type { CaseState, FlowCase } from "@/api";
import { Badge, cx, EmptyState, formatDuration, useRows, Visible } from "@/ui";
import { RunState } from "@/widgets/run-state";

export type CaseRow = FlowCase & Partial<CaseState> & { ms: number };

interface CaseListProps {
  rows: CaseRow[];
  outdated: boolean;
  /** The row that was open just now, which gets the keyboard back. */
  returnTo: RefObject<string | undefined>;
  onOpen: (id: string) => void;
}

const rowHeight = 28;

export function CaseList({ rows, outdated, returnTo, onOpen }: CaseListProps) {
  const listId = useId();
  const [list, scroller] = useRows(rows.length, rowHeight, { overscan: 8 });
  const [chosen, setChosen] = useState(returnTo.current);
  // Until the user moves, the list follows the first failure.
  const found = rows.findIndex((row) => (chosen === undefined ? row.state === "failed" : row.id === chosen));
  const active = Math.max(0, found);
  const measured = Boolean(list.scrollRect?.height);
  useEffect(() => {
    if (measured) list.scrollToIndex(active);
  }, [list, active, measured]);
  useEffect(() => {
    if (returnTo.current !== undefined) scroller.current?.focus();
    returnTo.current = undefined;
  }, [returnTo, scroller]);

  const onKeyDown = (event: KeyboardEvent) => {
    const page = Math.floor(event.currentTarget.clientHeight / rowHeight);
    const moves: Record<string, number> = {
      ArrowUp: -1,
      ArrowDown: 1,
      PageUp: -page,
      PageDown: page,
      Home: -Infinity,
      End: Infinity,
      Enter: 0,
    };
    const by = moves[event.key];
    const row = by !== undefined && rows[Math.max(0, Math.min(rows.length - 1, active + by))];
    if (!row || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    if (event.key === "Enter") onOpen(row.id);
    else setChosen(row.id);
  };

  if (rows.length === 0) return <EmptyState>No case has failed.</EmptyState>;
  return (
    <div
      ref={scroller}
      role="listbox"
      aria-label="Cases"
      aria-activedescendant={`${listId}-${active}`}
      tabIndex={0}
      className="@container group min-h-0 flex-1 overflow-y-auto outline-none"
      onKeyDown={onKeyDown}
    >
      <div className="relative" style={{ height: list.getTotalSize() }}>
        {list.getVirtualItems().map(({ index, start }) => {
          const row = rows[index];
          return (
            row && (
              // biome-ignore lint/a11y/useKeyWithClickEvents: the list takes the keys
              <div
                key={row.id}
                id={`${listId}-${index}`}
                role="option"
                tabIndex={-1}
                aria-selected={index === active}
                aria-posinset={index + 1}
                aria-setsize={rows.length}
                style={{ top: start, height: rowHeight }}
                className="absolute inset-x-0 flex items-center gap-2 px-4 outline-accent -outline-offset-2 hover:bg-hover group-focus-visible:aria-selected:outline-2"
                onClick={() => onOpen(row.id)}
              >
                <Cells row={row} outdated={outdated} />
              </div>
            )
          );
        })}
      </div>
    </div>
  );
}

function Cells({
  row: { id, state, ms, summary, reason, prompt, writtenBy, score },
  outdated,
}: {
  row: CaseRow;
  outdated: boolean;
}) {
  return (
    <>
      <span className={cx("flex", outdated && "grayscale")}>
        {state ? (
          <RunState run={{ state, ms: 0 }} />
        ) : (
          <Circle size={14} aria-label="Not run" className="p-0.5 text-faint" />
        )}
      </span>
      <Visible title={id} className="mono w-1/4 shrink-0 truncate" text={id} />
      <Visible
        title={reason ? `${summary}\n${reason}` : summary}
        className={cx("mono min-w-0 flex-1 truncate", reason && !outdated ? "text-danger" : "text-faint")}
        text={reason ?? prompt ?? summary}
      />
      {writtenBy && <Badge className="@max-sm:hidden">model-written</Badge>}
      {score && (
        <span title="Trials that held" className="shrink-0 text-muted text-sm tabular-nums">
          {score.held}/{score.ran}
        </span>
      )}
      {ms > 0 && <span className="shrink-0 text-faint text-sm tabular-nums">{formatDuration(ms)}</span>}
    </>
  );
}
