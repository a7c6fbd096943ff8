import { BaseEdge, EdgeLabelRenderer, type EdgeProps, getBezierPath, useInternalNode } from "@xyflow/react";
import { X } from "lucide-react";
import { editFlow } from "@/state/flows";
import type { WireEdge } from "./graph";
import { detour, gap } from "./layout";

const handlePadding = 8;

/** A captured value on its way to a later step. */
export function Wire(props: EdgeProps<WireEdge>) {
  const { data, selectable, selected } = props;
  const top = useInternalNode(props.target)?.position.y ?? props.targetY;
  const from = { x: props.sourceX - handlePadding, y: props.sourceY };
  const to = { x: props.targetX + handlePadding, y: props.targetY };
  const lane = top - gap.y / 2;
  // One that runs back, or past other steps, goes between the rows and not behind the nodes.
  const [path, x, y] =
    data?.blocked || to.x < from.x
      ? [detour(from, to, lane), (from.x + to.x) / 2, lane]
      : getBezierPath({ ...props, sourceX: from.x, targetX: to.x });
  return (
    <>
      <BaseEdge
        path={path}
        interactionWidth={selectable ? 20 : 0}
        strokeDasharray={selectable ? undefined : "4 4"}
      />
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
