import { useEffect, useRef, useState } from "react";

export interface RowPage<Row> {
  total: number;
  rows: Row[];
}

export type LoadRows<Row> = (from: number, count: number) => Promise<RowPage<Row>>;

/** The only rows that the page holds. */
export interface RowWindow<Row> extends RowPage<Row> {
  from: number;
  error?: Error;
  /** These rows were kept in place of newer ones. */
  frozen?: boolean;
}

interface Loaded<Row> extends RowWindow<Row> {
  load: LoadRows<Row>;
  /** The end of what was asked for, which may lie past the last row. */
  to: number;
}

export interface RowsInView {
  first: number;
  count: number;
  /** The view is on the last rows, however many there turn out to be. */
  atTail: boolean;
}

/** Rows fetched on either side of the view, so that ordinary scrolling never shows a gap. */
const MARGIN = 48;

async function fetchWindow<Row>(load: LoadRows<Row>, view: RowsInView): Promise<Loaded<Row>> {
  const count = view.count + 2 * MARGIN;
  let from = Math.max(0, view.first - MARGIN);
  try {
    let { total, rows } = await load(from, count);
    if (view.atTail && total > from + count) {
      // Rows may keep arriving. Holding on to the first total keeps the tail among the rows in hand.
      from = total - count;
      ({ rows } = await load(from, count));
    }
    return { load, total, from, to: from + count, rows };
  } catch (error) {
    return { load, total: 0, from: 0, to: Infinity, rows: [], error: error as Error };
  }
}

function covers({ from, to, total }: Loaded<unknown>, { first, count }: RowsInView) {
  return from <= Math.max(0, first - MARGIN / 3) && to >= Math.min(total, first + count + MARGIN / 3);
}

function slid<Row>(old: Loaded<Row>, next: Loaded<Row>, position: number, idOf: (row: Row) => unknown) {
  const [before, after] = [old, next].map(({ rows, from }) => rows[position - from]);
  return before !== undefined && (after === undefined || idOf(before) !== idOf(after));
}

/**
 * Keeps the rows around the view loaded, one request at a time. The old rows stay until those of a
 * new `load` arrive. The view depends on the total, hence the function. With `idOf`, rows that
 * are being read also stay when earlier ones are dropped, which would slide them out of view.
 */
export function useRowWindow<Row>(
  load: LoadRows<Row>,
  viewOf: (total: number) => RowsInView,
  firstPage?: RowPage<Row>,
  idOf?: (row: Row) => unknown,
): RowWindow<Row> | undefined {
  const [loaded, setLoaded] = useState<Loaded<Row> | undefined>(
    firstPage && { ...firstPage, load, from: 0, to: firstPage.rows.length },
  );
  const replacing = useRef<{ loaded: typeof loaded }>(undefined);
  const latestViewOf = useRef(viewOf);
  useEffect(() => {
    latestViewOf.current = viewOf;
    if (replacing.current && replacing.current.loaded === loaded) return;
    const view = viewOf(loaded?.total ?? 0);
    if (loaded?.load === load && covers(loaded, view) && !(loaded.frozen && view.atTail)) return;
    replacing.current = { loaded };
    void fetchWindow(load, view).then((next) => {
      // The user may have left the tail while these rows were on their way.
      const now = latestViewOf.current(loaded?.total ?? 0);
      const reading = loaded && !now.atTail && covers(loaded, now);
      setLoaded(
        reading && idOf && slid(loaded, next, now.first, idOf) ? { ...loaded, load, frozen: true } : next,
      );
    });
  });
  return loaded;
}
