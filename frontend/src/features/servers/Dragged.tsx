import { Plus } from "lucide-react";
import { createPortal } from "react-dom";
import { useDragged } from "@/state/dragging";
import { cx, Visible } from "@/ui";

/** The row that is being dragged, beside the pointer. */
export function Dragged() {
  const { dragged } = useDragged();
  if (!dragged) return null;
  return createPortal(
    <div
      style={{ transform: `translate(${dragged.x + 10}px, ${dragged.y + 6}px)` }}
      className={cx(
        "pointer-events-none fixed top-0 left-0 z-50 flex h-7 max-w-60 items-center gap-1.5 rounded-md border bg-raised px-2.5 font-medium shadow-float",
        dragged.over ? "border-accent" : "border-line-strong",
      )}
    >
      {dragged.over && <Plus size={13} aria-hidden className="shrink-0 text-accent" />}
      <Visible className="truncate" text={dragged.label} />
    </div>,
    document.body,
  );
}
