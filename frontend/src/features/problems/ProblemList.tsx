import { useVirtualizer } from "@tanstack/react-virtual";
import { ChevronRight } from "lucide-react";
import { useMemo, useRef, useState } from "react";
import type { Finding, ProblemGroup } from "@/api";
import { cx, formatNumber } from "@/ui";
import { FindingDialog } from "./FindingDialog";
import { FindingRow } from "./FindingRow";
import { LevelIcon } from "./levels";

interface Row {
  key: string;
  group: ProblemGroup;
  /** Absent from the row that heads the group. */
  finding?: Finding;
}

/** A group longer than this starts folded, so that it does not bury the ones after it. */
const longGroup = 30;

export function ProblemList({ server, groups }: { server: string; groups: ProblemGroup[] }) {
  const [chosen, setChosen] = useState<Record<string, boolean>>({});
  const [inDialog, setInDialog] = useState<Finding>();
  const rows = useMemo(
    () =>
      groups.flatMap((group): Row[] => {
        const open = chosen[group.rule] ?? group.findings.length <= longGroup;
        const findings = open ? group.findings : [];
        return [
          { key: group.rule, group },
          ...findings.map((finding, at) => ({ key: `${group.rule} ${at}`, group, finding })),
        ];
      }),
    [groups, chosen],
  );
  const scroller = useRef<HTMLDivElement>(null);
  const getItemKey = useMemo(() => (index: number) => rows[index]?.key ?? index, [rows]);
  const list = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: (index) => (rows[index]?.finding ? 28 : 84),
    getItemKey,
    overscan: 8,
    paddingEnd: 16,
  });

  return (
    <div ref={scroller} className="@container min-h-0 flex-1 overflow-y-auto">
      <div className="relative" style={{ height: list.getTotalSize() }}>
        {list.getVirtualItems().map(({ key, index, start }) => {
          const row = rows[index];
          if (!row) return null;
          const open = Boolean(rows[index + 1]?.finding);
          return (
            <div
              key={key}
              ref={list.measureElement}
              data-index={index}
              className="absolute inset-x-0 px-2"
              style={{ transform: `translateY(${start}px)` }}
            >
              {row.finding ? (
                <FindingRow server={server} finding={row.finding} onOpenDialog={setInDialog} />
              ) : (
                <Heading
                  group={row.group}
                  open={open}
                  onToggle={() => setChosen({ ...chosen, [row.group.rule]: !open })}
                />
              )}
            </div>
          );
        })}
      </div>
      {inDialog && (
        <FindingDialog server={server} finding={inDialog} onClose={() => setInDialog(undefined)} />
      )}
    </div>
  );
}

function Heading({ group, open, onToggle }: { group: ProblemGroup; open: boolean; onToggle: () => void }) {
  return (
    <div className="pt-3 pb-1">
      <h2>
        <button
          type="button"
          aria-expanded={open}
          onClick={onToggle}
          className="flex h-7 w-full items-center gap-2 rounded-md px-2 hover:bg-hover"
        >
          <LevelIcon level={group.level} />
          <span className="font-medium">{group.rule}</span>
          <span className="text-faint text-sm tabular-nums">{formatNumber(group.findings.length)}</span>
          <ChevronRight size={13} aria-hidden className={cx("text-faint", open && "rotate-90")} />
        </button>
      </h2>
      <p className="select-text pr-2 pl-7.5 text-faint text-sm">
        {group.reason}
        {group.fix && <span className="block text-muted">Fix: {group.fix}</span>}
      </p>
    </div>
  );
}
