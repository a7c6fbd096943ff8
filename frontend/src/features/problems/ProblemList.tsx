import { ChevronRight } from "lucide-react";
import { useMemo, useState } from "react";
import type { Finding, ProblemGroup } from "@/api";
import { cx, formatNumber, LevelIcon, MeasuredRows, useRows } from "@/ui";
import { FindingDialog } from "./FindingDialog";
import { FindingRow } from "./FindingRow";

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

  const getItemKey = useMemo(() => (index: number) => rows[index]?.key ?? index, [rows]);
  const heightOf = (index: number) => (rows[index]?.finding ? 28 : 84);
  const [list, scroller] = useRows(rows.length, heightOf, { getItemKey, overscan: 8, paddingEnd: 16 });

  return (
    <div ref={scroller} className="@container min-h-0 flex-1 overflow-y-auto">
      <MeasuredRows list={list} rows={rows} rowClassName="px-2">
        {({ group, finding }, index) => {
          if (finding) return <FindingRow server={server} finding={finding} onOpenDialog={setInDialog} />;
          const open = Boolean(rows[index + 1]?.finding);
          return (
            <Heading
              group={group}
              open={open}
              onToggle={() => setChosen({ ...chosen, [group.rule]: !open })}
            />
          );
        }}
      </MeasuredRows>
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
