import { X } from "lucide-react";
import { type KeyboardEvent, useCallback, useRef, useState } from "react";
import type { Frame } from "@/api";
import { formatSize, IconButton } from "@/ui";
import { DocumentPanel } from "../document-view/DocumentPanel";
import type { DocumentReader } from "../document-view/reader";
import { PagedRows, type PagedRowsHandle } from "../paged-rows/PagedRows";
import type { LoadRows } from "../paged-rows/useRowWindow";
import { FrameRow, labelOf, ROW_HEIGHT } from "./FrameRow";

interface FrameListProps {
  label: string;
  /** Oldest first. Pass a new function when frames have arrived. */
  load: LoadRows<Frame>;
  reader: DocumentReader;
  empty: string;
}

/** A log of frames that follows its tail. A click or an arrow key opens a frame beneath it. */
export function FrameList({ label, load, reader, empty }: FrameListProps) {
  const list = useRef<PagedRowsHandle<Frame>>(null);
  const [open, setOpen] = useState<{ position: number; frame: Frame }>();

  const openAt = useCallback((position: number) => {
    const frame = list.current?.rowAt(position);
    if (!frame) return;
    setOpen({ position, frame });
    list.current?.reveal(position, "nearest");
  }, []);

  const onKeyDown = (event: KeyboardEvent) => {
    const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    const near = open && list.current?.rowAt(open.position);
    if (step) openAt(near ? open.position + step : (list.current?.firstInView ?? 0));
    else if (event.key === "Escape" && open) setOpen(undefined);
    else return;
    event.preventDefault();
  };

  return (
    <div className="@container flex h-full min-h-0 flex-col">
      <PagedRows
        ref={list}
        role="log"
        // Thousands of lines a second are not for reading aloud.
        aria-live="off"
        aria-label={label}
        className="mono flex-1"
        followTail
        load={load}
        rowHeight={ROW_HEIGHT}
        empty={empty}
        onKeyDownCapture={onKeyDown}
      >
        {(frame, position) => (
          <FrameRow
            key={frame.id}
            frame={frame}
            position={position}
            open={frame.id === open?.frame.id}
            onOpen={openAt}
          />
        )}
      </PagedRows>
      {open && (
        <section aria-label="Frame" className="h-1/2 shrink-0 border-t">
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
        </section>
      )}
    </div>
  );
}
