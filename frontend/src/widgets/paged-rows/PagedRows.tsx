import {
  type HTMLAttributes,
  type ReactNode,
  type Ref,
  useEffect,
  useImperativeHandle,
  useLayoutEffect,
  useRef,
  useState,
} from "react";
import { cx, errorMessage } from "@/ui";
import { measure } from "./geometry";
import { type LoadRows, type RowPage, useRowWindow } from "./useRowWindow";
import { useScrolling } from "./useScrolling";

export interface PagedRowsHandle<Row> {
  /** Scrolls a row into view if it is not, and holds the view there. */
  reveal(position: number, align: "centre" | "nearest"): void;
  /** Undefined when the row is far from the view. */
  rowAt(position: number): Row | undefined;
  /** Goes to the end, and follows it again. */
  follow(): void;
  firstInView: number;
}

interface PagedRowsProps<Row> extends Omit<HTMLAttributes<HTMLDivElement>, "children"> {
  /** A new function means that the rows have changed. */
  load: LoadRows<Row>;
  /** What `load` gives from row 0, where that is already to hand. */
  firstPage?: RowPage<Row>;
  rowHeight: number;
  /** Fit the content, up to this many rows, in place of filling the parent. */
  maxRows?: number;
  /** Start at the end, and stay there as rows arrive until the user scrolls up. */
  followTail?: boolean;
  /** A row to start at instead. */
  startAt?: number;
  /** Told whether the user has left the tail, with rows below the view. */
  onLeaveTail?: (left: boolean) => void;
  /** For a list that drops old rows: holds still those that are being read. */
  idOf?: (row: Row) => unknown;
  empty: string;
  /** Draws one row, keyed and exactly `rowHeight` tall. */
  children: (row: Row, position: number) => ReactNode;
  /** Whether rows may be wider than the view. */
  wide?: boolean;
  ref?: Ref<PagedRowsHandle<Row>>;
}

const OVERSCAN = 6;

/** A list of any length whose rows stay in Go until they are nearly on screen. */
export function PagedRows<Row>(props: PagedRowsProps<Row>) {
  const { load, firstPage, idOf, followTail, startAt, onLeaveTail, ref, ...looks } = props;
  const { rowHeight, maxRows, empty, children, wide, className, ...rest } = looks;
  const scroller = useRef<HTMLDivElement>(null);
  const maxHeight = maxRows && maxRows * rowHeight;
  const [viewHeight, setViewHeight] = useState(maxHeight ?? window.innerHeight);
  const [wanted, setWanted] = useState(
    startAt === undefined ? (followTail ? Infinity : 0) : Math.max(0, startAt - 2) * rowHeight,
  );

  const geometryOf = (total: number) => measure(total, rowHeight, viewHeight, wanted);
  const held = useRowWindow(
    load,
    (total) => ({ ...geometryOf(total), atTail: wanted === Infinity }),
    firstPage,
    idOf,
  );
  const geometry = geometryOf(held?.total ?? 0);
  useScrolling(scroller, geometry, (offset) =>
    setWanted(followTail ? offset : Math.min(offset, geometry.maxOffset)),
  );

  useLayoutEffect(() => {
    const observer = new ResizeObserver(([entry]) => entry && setViewHeight(entry.contentRect.height));
    if (scroller.current) observer.observe(scroller.current);
    return () => observer.disconnect();
  }, []);

  const leftTail = geometry.offset < geometry.maxOffset || Boolean(held?.frozen);
  useEffect(() => onLeaveTail?.(leftTail), [leftTail, onLeaveTail]);

  useImperativeHandle(ref, () => ({
    reveal(position, align) {
      const top = position * rowHeight;
      const nearest = Math.min(top, Math.max(geometry.offset, top + rowHeight - viewHeight));
      setWanted(align === "centre" && nearest !== geometry.offset ? top - viewHeight / 2 : nearest);
    },
    rowAt: (position) => held?.rows[position - held.from],
    follow: () => setWanted(Infinity),
    firstInView: geometry.first,
  }));

  const heldFrom = held?.from ?? 0;
  const start = Math.max(heldFrom, geometry.first - OVERSCAN);
  const end = Math.max(start, geometry.first + geometry.count + OVERSCAN);
  return (
    <div
      ref={scroller}
      // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard has to reach what scrolls.
      tabIndex={0}
      className={cx("min-h-0 overflow-auto [overflow-anchor:none]", !maxRows && "h-full", className)}
      style={{ maxHeight }}
      {...rest}
    >
      <div className="relative overflow-y-clip" style={{ height: held ? geometry.height : rowHeight }}>
        <div
          className={cx("absolute", wide ? "w-max min-w-full" : "w-full")}
          style={{ top: start * rowHeight - geometry.offset + geometry.scrollTop }}
        >
          {held?.rows.slice(start - heldFrom, end - heldFrom).map((row, i) => children(row, start + i))}
        </div>
      </div>
      {held?.total === 0 && (
        <p
          role={held.error && "alert"}
          className={cx("px-4 py-1 wrap-anywhere", held.error ? "mono text-danger" : "font-sans text-faint")}
        >
          {held.error ? errorMessage(held.error) : empty}
        </p>
      )}
    </div>
  );
}
