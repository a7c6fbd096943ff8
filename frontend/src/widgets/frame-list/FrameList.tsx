import { ArrowDownToLine, X } from "lucide-react";
import { type KeyboardEvent, type ReactNode, useCallback, useRef, useState } from "react";
import type { Frame } from "@/api";
import { Button, cx, formatSize, IconButton } from "@/ui";
import { DocumentPanel } from "../document-view/DocumentPanel";
import type { DocumentReader } from "../document-view/reader";
import { PagedRows, type PagedRowsHandle } from "../paged-rows/PagedRows";
import type { LoadRows } from "../paged-rows/useRowWindow";
import { FrameRow, labelOf } from "./FrameRow";

/** A frame and its place in the list, or the place that it would have if a filter did not hide it. */
export interface PlacedFrame {
  position: number;
  frame: Frame;
}

interface FrameListProps {
  label: string;
  /** Oldest first. Pass a new function when frames have arrived. */
  load: LoadRows<Frame>;
  reader: DocumentReader;
  empty: string;
  /** For a whole server's log: tight rows in columns, and the open frame beside them. */
  dense?: boolean;
  /** The frame to start at, open, in place of the tail. */
  first?: PlacedFrame;
  /** What can be done with the open frame. `show` opens another. */
  tools?: (frame: Frame, show: (placed: PlacedFrame) => void) => ReactNode;
}

const idOf = (frame: Frame) => frame.id;

/** A log of frames that follows its tail. A click or an arrow key opens a frame. */
export function FrameList({ label, load, reader, empty, dense = false, first, tools }: FrameListProps) {
  const list = useRef<PagedRowsHandle<Frame>>(null);
  const [open, setOpen] = useState(first);
  const [leftTail, setLeftTail] = useState(false);
  const rowHeight = dense ? 20 : 26;

  const show = useCallback((placed: PlacedFrame) => {
    setOpen(placed);
    list.current?.reveal(placed.position, "nearest");
  }, []);
  const openAt = useCallback(
    (position: number) => {
      const frame = list.current?.rowAt(position);
      if (frame) show({ position, frame });
    },
    [show],
  );

  const onKeyDown = (event: KeyboardEvent) => {
    const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    const near = open && list.current?.rowAt(open.position);
    if (step) openAt(near ? open.position + step : (list.current?.firstInView ?? 0));
    else if (event.key === "Escape" && open) setOpen(undefined);
    else return;
    event.preventDefault();
  };

  return (
    <div className={cx("flex h-full min-h-0", !dense && "flex-col")}>
      <div className="@container relative min-h-0 min-w-0 flex-1">
        <PagedRows
          ref={list}
          role="log"
          // Thousands of lines a second are not for reading aloud.
          aria-live="off"
          aria-label={label}
          className="mono"
          followTail
          startAt={first?.position}
          onLeaveTail={setLeftTail}
          idOf={idOf}
          load={load}
          rowHeight={rowHeight}
          empty={empty}
          onKeyDownCapture={onKeyDown}
        >
          {(frame, position) => (
            <FrameRow
              key={frame.id}
              height={rowHeight}
              columns={dense}
              frame={frame}
              position={position}
              open={frame.id === open?.frame.id}
              onOpen={openAt}
            />
          )}
        </PagedRows>
        {leftTail && (
          <span className="absolute right-4 bottom-2 flex rounded-md shadow-float">
            <Button size="sm" icon={ArrowDownToLine} onClick={() => list.current?.follow()}>
              Latest
            </Button>
          </span>
        )}
      </div>
      {open && (
        <section
          aria-label="Frame"
          className={cx("flex shrink-0 flex-col", dense ? "w-[42%] border-l" : "h-1/2 border-t")}
        >
          <div className="min-h-0 flex-1">
            <DocumentPanel
              source={{ frameId: open.frame.id }}
              reader={reader}
              heading={
                <div className="-ml-1.5 flex items-center gap-1.5">
                  <IconButton icon={X} label="Close frame" keys="Escape" onClick={() => setOpen(undefined)} />
                  <span className="mono truncate">{open.frame.method || labelOf(open.frame)}</span>
                  <span className="shrink-0 text-faint text-sm">{formatSize(open.frame.size)}</span>
                </div>
              }
            />
          </div>
          {tools?.(open.frame, show)}
        </section>
      )}
    </div>
  );
}
