import { useEffect, useState } from "react";
import type { DiffRow } from "@/api";
import { errorMessage, Visible } from "@/ui";
import { PagedRows } from "@/widgets/paged-rows/PagedRows";
import type { LoadRows } from "@/widgets/paged-rows/useRowWindow";
import { DiffSide, type Side } from "./DiffSide";

interface DiffViewProps {
  load: LoadRows<DiffRow>;
  /** One change at length. */
  detail: (position: number) => Promise<DiffRow>;
  maxRows?: number;
}

const ROW_HEIGHT = 52;

const absent = { before: "added", after: "removed" } as const;

function RowSide({ row, side, whole }: { row: DiffRow; side: Side; whole?: boolean }) {
  if (row.kind === absent[side]) return <span className="pl-4 font-sans text-faint">Not there</span>;
  return <DiffSide side={side} excerpt={row[side]} whole={whole} />;
}

function Sides({ row, whole }: { row: DiffRow; whole?: boolean }) {
  return (
    <span className="mono grid grid-cols-2 gap-5">
      <RowSide row={row} side="before" whole={whole} />
      <RowSide row={row} side="after" whole={whole} />
    </span>
  );
}

function Detail({ position, detail }: { position: number } & Pick<DiffViewProps, "detail">) {
  const [shown, setShown] = useState<{ row?: DiffRow; error?: unknown }>({});
  useEffect(() => {
    let wanted = true;
    detail(position).then(
      (row) => wanted && setShown({ row }),
      (error) => wanted && setShown({ error }),
    );
    return () => {
      wanted = false;
    };
  }, [detail, position]);
  return (
    <section
      aria-label="The change in full"
      // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard has to reach what scrolls.
      tabIndex={0}
      className="h-[26vh] shrink-0 overflow-auto border-t bg-panel px-5 py-3"
    >
      {shown.row && <Sides row={shown.row} whole />}
      {shown.error !== undefined && <p className="text-danger">{errorMessage(shown.error)}</p>}
    </section>
  );
}

/** The changes between two calls, side by side. A click shows one in full. */
export function DiffView({ load, detail, maxRows = 12 }: DiffViewProps) {
  const [chosen, setChosen] = useState<number>();
  return (
    <>
      <PagedRows
        role="group"
        aria-label="Changes"
        load={load}
        rowHeight={ROW_HEIGHT}
        maxRows={maxRows}
        empty="The arguments and results are the same."
      >
        {(row, position) => (
          <button
            key={position}
            type="button"
            aria-pressed={position === chosen}
            onClick={() => setChosen(position === chosen ? undefined : position)}
            style={{ height: ROW_HEIGHT }}
            className="flex w-full flex-col justify-center gap-0.5 border-b px-5 text-left hover:bg-hover aria-pressed:bg-selected *:w-full"
          >
            <span className="flex items-baseline gap-2 text-sm">
              <span className="shrink-0 text-faint capitalize">{row.part}</span>
              <Visible title={row.path} className="mono truncate" text={row.path} />
              {row.line > 0 && <span className="shrink-0 text-faint">line {row.line}</span>}
            </span>
            <Sides row={row} />
          </button>
        )}
      </PagedRows>
      {chosen !== undefined && <Detail position={chosen} detail={detail} />}
    </>
  );
}
