import { BaseEdge, EdgeLabelRenderer, type EdgeProps, getBezierPath, getSmoothStepPath } from "@xyflow/react";
import { X } from "lucide-react";
import { editFlow } from "@/state/flows";
import type { WireEdge } from "./graph";

/** A captured value on its way to a later step. */
export function Wire(props: EdgeProps<WireEdge>) {
  const { data, selectable, selected, sourceX, targetX } = props;
  // One that runs back to the start of a row goes round the nodes, not through them.
  const [path, x, y] =
    targetX < sourceX ? getSmoothStepPath({ ...props, borderRadius: 12 }) : getBezierPath(props);
  return (
    <>
      <BaseEdge path={path} strokeDasharray={selectable ? undefined : "4 4"} />
      {selected && data && (
        <EdgeLabelRenderer>
          <button
            type="button"
            aria-label="Remove the wire"
            onClick={() => editFlow(data.path, data.removal)}
            style={{ transform: `translate(${x - 10}px, ${y - 10}px)` }}
            className="nopan pointer-events-auto absolute z-[1001] flex size-5 items-center justify-center rounded-full border border-accent bg-raised text-accent hover:bg-accent-soft"
          >
            <X size={12} aria-hidden />
          </button>
        </EdgeLabelRenderer>
      )}
    </>
  );
}
