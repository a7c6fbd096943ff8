import { ChevronDown } from "lucide-react";
import type { ServerView } from "@/api";
import { useHealth } from "@/state/health";
import { kinds } from "@/state/kinds";
import { openTab, type ServerViewKind, serverViews, type Tab } from "@/state/tabs";
import { cx, formatNumber, Menu, useSize } from "@/ui";

const wordOf = (kind: Tab["kind"]) => (kind === "server" ? "Overview" : kinds[kind].noun);

/** The width that the first 3, 4 and 5 words need with their counts and More, and then that of all. */
const room = [
  [680, serverViews.length],
  [510, 5],
  [420, 4],
  [350, 3],
] as const;

const look = (isCurrent: boolean) =>
  cx(
    "relative flex h-8 shrink-0 items-center gap-1.5 whitespace-nowrap rounded-md px-2 font-medium -outline-offset-2",
    isCurrent
      ? "text-ink after:absolute after:inset-x-2 after:-bottom-px after:h-0.5 after:rounded-full after:bg-accent"
      : "text-faint hover:text-ink",
  );

interface ViewStripProps {
  view: ServerView;
  current: Tab["kind"];
  /** How many definitions have changed. */
  changes: number;
}

/** The words that lead to each view of a server. */
export function ViewStrip({ view, current, changes }: ViewStripProps) {
  const [ref, { width }] = useSize();
  const { health } = useHealth(view);
  const counts: Partial<Record<ServerViewKind, number>> = {
    problems: health?.problems.count,
    hosts: health?.hosts.count,
    bugs: health?.bugs.step === "bugs" ? health.bugs.count : 0,
    changes,
  };
  const show = (kind: ServerViewKind) =>
    openTab({ kind, server: view.name, name: "" }, { focus: kind === "compose" });
  const fitting = room.find(([needed]) => width >= needed)?.[1] ?? 2;
  const folded = serverViews.slice(fitting);
  const isFolded = folded.some((kind) => kind === current);
  const items = folded.map((kind) => ({
    label: wordOf(kind),
    detail: counts[kind] ? formatNumber(counts[kind]) : undefined,
    checked: kind === current,
    onSelect: () => show(kind),
  }));
  return (
    <nav ref={ref} aria-label="Views" className="flex shrink-0 border-b px-2">
      {serverViews.slice(0, fitting).map((kind) => (
        <button
          key={kind}
          type="button"
          aria-current={kind === current ? "page" : undefined}
          onClick={() => show(kind)}
          className={look(kind === current)}
        >
          {wordOf(kind)}
          {counts[kind] ? (
            <span className="rounded bg-hover px-1 text-muted text-xs tabular-nums">
              {formatNumber(counts[kind])}
            </span>
          ) : null}
        </button>
      ))}
      {folded.length > 0 && (
        <Menu align="start" items={items}>
          <button type="button" aria-current={isFolded ? "page" : undefined} className={look(isFolded)}>
            {isFolded ? wordOf(current) : "More"}
            <ChevronDown size={12} aria-hidden className="text-faint" />
          </button>
        </Menu>
      )}
    </nav>
  );
}
