import { useCallback, useEffect, useMemo, useRef, useState } from "react";
import type { Page, Source } from "@/api";
import { cx } from "@/ui";
import { PagedRows, type PagedRowsHandle } from "../paged-rows/PagedRows";
import { DocumentRow, ROW_HEIGHT } from "./DocumentRow";
import { usePicker } from "./picking";
import { type DocumentReader, type Row, sourceKey } from "./reader";
import { useColumns } from "./useColumns";

interface DocumentViewProps {
  source: Source;
  reader: DocumentReader;
  label?: string;
  firstPage?: Page;
  /** Fit the content, up to this many rows, in place of filling the parent. */
  maxRows?: number;
  /** Text to mark wherever it is on screen. */
  query?: string;
  /** A row to unfold and scroll to, each time that this is a new object. */
  match?: { index: number };
  /** Hears the width that the rows are wrapped to, on which their indexes depend. */
  onColumns?: (columns: number | undefined) => void;
}

/** A body of any size: JSON as a tree that folds, anything else as lines. */
export function DocumentView(props: DocumentViewProps) {
  return <OneDocument key={sourceKey(props.source)} {...props} />;
}

function OneDocument({
  reader,
  label = "Document",
  maxRows,
  query = "",
  match,
  onColumns,
  ...props
}: DocumentViewProps) {
  const [unfitted] = useState(props.source);
  const [folded, setFolded] = useState<number[]>([]);
  // Generated code keeps its lines. A fold names a row, so rows keep their width while there is one.
  const fits = !unfitted.generated && !props.firstPage?.fixed;
  const [ruler, columns] = useColumns(fits && folded.length === 0);
  const source = useMemo(() => (columns ? { ...unfitted, columns } : unfitted), [unfitted, columns]);
  useEffect(() => onColumns?.(columns), [onColumns, columns]);
  const pick = usePicker(source);
  const list = useRef<PagedRowsHandle<Row>>(null);

  const load = useCallback(
    (from: number, count: number) => reader.page(source, folded, from, count),
    [reader, source, folded],
  );
  const toggle = useCallback((index: number) => {
    setFolded((all) => (all.includes(index) ? all.filter((other) => other !== index) : [...all, index]));
  }, []);

  useEffect(() => {
    if (!match) return;
    // With nothing folded above it, a row's position is its index.
    setFolded((all) =>
      all.some((open) => open < match.index) ? all.filter((open) => open >= match.index) : all,
    );
    list.current?.reveal(match.index, "centre");
  }, [match]);

  return (
    <div className={cx("min-h-0 py-1.5", !maxRows && "h-full pb-0")}>
      <div ref={ruler} className="mono w-[10ch]" />
      {(columns !== undefined || !fits || props.firstPage) && (
        <PagedRows
          ref={list}
          role="group"
          aria-label={label}
          className="mono"
          wide
          load={load}
          firstPage={props.firstPage}
          rowHeight={ROW_HEIGHT}
          maxRows={maxRows}
          empty={source.filter ? "The filter gives no output." : "Empty."}
        >
          {(row) => (
            <DocumentRow
              key={row.index}
              row={row}
              query={query}
              current={row.index === match?.index}
              onToggle={toggle}
              onPick={pick}
            />
          )}
        </PagedRows>
      )}
    </div>
  );
}
