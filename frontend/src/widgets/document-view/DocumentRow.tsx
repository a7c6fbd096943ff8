import { ChevronDown, ChevronRight } from "lucide-react";
import { memo, type ReactNode, useState } from "react";
import { cx, formatCount, Visible } from "@/ui";
import { PickButton } from "./PickButton";
import type { Picker } from "./picking";
import type { Row } from "./reader";

export const ROW_HEIGHT = 20;
/** Deeper rows are indented no further, or they would be off the screen. */
const MAX_INDENT = 24;

const colours: Record<string, string> = {
  key: "text-code-key",
  string: "text-code-string",
  number: "text-code-number",
  keyword: "text-code-literal",
  punctuation: "text-faint",
};

type Span = [start: number, end: number];

function spansOf(text: string, query: string): Span[] {
  if (!query) return [];
  // A row shows a space after a key that the body, and so the query, may lack.
  const pattern = query.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&").replace(/":(?! )/g, '": ?');
  return [...text.matchAll(new RegExp(pattern, "giu"))].map((hit) => [hit.index, hit.index + hit[0].length]);
}

/** Marks the parts of a token, which begins at `offset` in its row, that fall within the spans. */
function marked(text: string, offset: number, spans: Span[]): ReactNode[] {
  const parts: ReactNode[] = [];
  let done = 0;
  for (const [start, end] of spans) {
    const from = Math.max(start - offset, 0);
    const to = Math.min(end - offset, text.length);
    if (from >= to) continue;
    parts.push(
      <Visible key={`to ${from}`} text={text.slice(done, from)} />,
      <mark key={from} className="bg-match text-inherit">
        <Visible text={text.slice(from, to)} />
      </mark>,
    );
    done = to;
  }
  return [...parts, <Visible key="rest" text={text.slice(done)} />];
}

interface DocumentRowProps {
  row: Row;
  query: string;
  current: boolean;
  onToggle: (index: number) => void;
  onPick?: Picker;
}

export const DocumentRow = memo(function DocumentRow({
  row,
  query,
  current,
  onToggle,
  onPick,
}: DocumentRowProps) {
  const [near, setNear] = useState(false);
  const texts = row.tokens.map(({ kind, text }) => (kind === "punctuation" && text === ":" ? ": " : text));
  const spans = spansOf(texts.join(""), query);
  const isText = row.tokens[0]?.kind === "text";
  const folded = row.hidden > 0;
  const Chevron = folded ? ChevronRight : ChevronDown;
  const indent = 2 * Math.min(row.depth, MAX_INDENT) + (row.line || isText ? 0 : 2);
  let offset = 0;
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: it only notices what nears the button inside.
    <div
      onPointerEnter={() => setNear(true)}
      onFocus={() => setNear(true)}
      aria-current={current || undefined}
      className={cx("group/value relative h-5 pr-4 leading-5 whitespace-pre", current && "bg-selected")}
      style={{ paddingLeft: isText ? 16 : `calc(24px + ${indent}ch)` }}
    >
      {row.foldable && (
        <button
          type="button"
          aria-label={`Fold line ${row.line}`}
          aria-expanded={!folded}
          className="absolute -ml-5 flex size-5 items-center justify-center rounded text-faint hover:text-ink"
          onClick={() => onToggle(row.index)}
        >
          <Chevron size={12} aria-hidden />
        </button>
      )}
      {/* biome-ignore lint/a11y: the keyboard has the button at the end of the row. */}
      <span
        className={onPick && "rounded-sm py-0.5 hover:bg-hover"}
        onClick={onPick && ((event) => onPick(event, row.index))}
      >
        {texts.map((text, i) => {
          const start = offset;
          offset += text.length;
          return (
            <span key={`${start} ${text.length}`} className={colours[row.tokens[i]?.kind ?? ""]}>
              {spans.length ? marked(text, start, spans) : <Visible text={text} />}
            </span>
          );
        })}
      </span>
      {folded && (
        <span className="text-faint">
          <button
            type="button"
            tabIndex={-1}
            className="mx-1 rounded bg-hover px-1.5 font-sans text-xs hover:text-ink"
            onClick={() => onToggle(row.index)}
          >
            {formatCount(row.hidden, "line")}
          </button>
          {row.closing}
        </span>
      )}
      {onPick && row.line > 0 && (
        <PickButton near={near} subject={`line ${row.line}`} onClick={(event) => onPick(event, row.index)} />
      )}
    </div>
  );
});
