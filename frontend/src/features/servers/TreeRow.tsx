import {
  Ban,
  ChevronRight,
  CircleDashed,
  Flag,
  MessageCircleQuestion,
  Radio,
  TriangleAlert,
} from "lucide-react";
import type { MouseEvent } from "react";
import type { Question, ServerView } from "@/api";
import { watchDrag } from "@/state/dragging";
import { canBeStep } from "@/state/flows";
import { goToQuestion } from "@/state/questions";
import { cx, formatNumber, Pictogram, type Picture, repeatable, Visible, visibleText } from "@/ui";
import type { Row } from "./rows";
import { StandingIcon, standingWord } from "./Standing";

export const rowHeight = 26;

interface TreeRowProps {
  id: string;
  row: Row;
  top: number;
  /** For a server's row. */
  view?: ServerView;
  picture?: Picture;
  question?: Question;
  /** It is a tool of the project that no flow calls. */
  untested: boolean;
  subscribed: boolean;
  selected: boolean;
  atCursor: boolean;
  onPoint: () => void;
  onChoose: () => void;
  onKeep: () => void;
  onToggle: () => void;
}

const levels = { 1: "pl-2 font-medium text-ink", 2: "pl-2.5 font-medium text-faint text-sm", 3: "pl-7.5" };

const heading = "pl-2.5 font-medium text-faint text-xs uppercase tracking-wide";

const only = (act: () => void) => (event: MouseEvent) => {
  event.stopPropagation();
  act();
};

export function TreeRow({
  id,
  row,
  top,
  view,
  picture,
  question,
  untested,
  subscribed,
  selected,
  atCursor,
  ...on
}: TreeRowProps) {
  const { entry, label, level, expanded, count, icon: Icon } = row;
  const rival = view?.project?.rival;
  const notes = [
    view && standingWord(view),
    entry?.readOnly && "read-only",
    entry?.destructive && "destructive",
    entry?.rejected ? "rejected" : entry?.flagged && "its definition has problems",
    subscribed && "subscribed",
    untested && "untested: no flow calls it",
    rival && `${rival} has the same name`,
  ];
  return (
    // biome-ignore lint/a11y/useKeyWithClickEvents lint/a11y/useFocusableInteractive: the tree holds the focus and takes the keys
    <div
      id={id}
      role="treeitem"
      aria-label={entry?.name ?? label}
      aria-level={level}
      aria-expanded={expanded}
      aria-selected={selected}
      title={visibleText([label, entry?.name, ...notes].filter(Boolean).join(" · "))}
      onPointerDown={(event) => {
        on.onPoint();
        if (entry && row.place && canBeStep(entry)) watchDrag(event, row.place, label);
      }}
      onClick={on.onChoose}
      onDoubleClick={on.onKeep}
      style={{ top, height: rowHeight }}
      className={cx(
        "absolute inset-x-1.5 flex items-center gap-2 rounded-md pr-1 outline-accent -outline-offset-2",
        row.isHeading ? heading : levels[level],
        row.isHeading && top > rowHeight && "rounded-t-none border-t",
        selected ? "bg-selected" : "hover:bg-hover",
        level === 3 && !selected && "text-muted",
        atCursor && "group-focus-visible/tree:outline-2",
      )}
    >
      {view && <StandingIcon view={view} />}
      {Icon && <Icon size={12} aria-hidden className="shrink-0" />}
      {/* An entry's icon stands in its indent and a server's after its name, so no label moves. */}
      {entry && <Pictogram picture={picture} size={14} className="absolute left-2" />}
      <Visible className="truncate" text={label} />
      {view && <Pictogram picture={picture} size={14} />}
      {count !== undefined && <span className="font-normal tabular-nums">{formatNumber(count)}</span>}
      <span className="flex-1" />
      {entry?.destructive && <TriangleAlert size={12} aria-hidden className="mr-1 shrink-0 text-faint" />}
      {untested && <CircleDashed size={12} aria-hidden className="mr-1 shrink-0 text-faint" />}
      {rival && <span className="shrink-0 font-normal text-faint text-xs">same name</span>}
      {subscribed && <Radio size={12} aria-hidden className="mr-1 shrink-0 text-accent" />}
      {entry?.rejected && <Ban size={12} aria-hidden className="mr-1 shrink-0 text-danger" />}
      {entry?.flagged && !entry.rejected && (
        <Flag size={12} aria-hidden className="mr-1 shrink-0 text-warn" />
      )}
      {question && (
        <button
          type="button"
          tabIndex={-1}
          aria-label={`Go to the question from ${label}`}
          onClick={only(() => goToQuestion(question))}
          className="flex h-5 shrink-0 items-center gap-1 rounded bg-accent-soft px-1.5 text-accent text-xs"
        >
          <MessageCircleQuestion size={12} aria-hidden />
          Asks
        </button>
      )}
      {expanded !== undefined && (
        <span
          {...repeatable}
          aria-hidden
          onClick={only(on.onToggle)}
          className="flex size-5 shrink-0 items-center justify-center rounded text-faint hover:text-ink"
        >
          <ChevronRight size={13} className={cx(expanded && "rotate-90")} />
        </span>
      )}
    </div>
  );
}
