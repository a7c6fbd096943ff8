import { type Connection, Panel, ReactFlow, useReactFlow, useViewportStore } from "@xyflow/react";
import { LayoutGrid, Maximize, Plus, Workflow, ZoomIn, ZoomOut } from "lucide-react";
import { type KeyboardEvent, useRef, useState } from "react";
import type { Flow } from "@/api";
import { actionProps, buttonProps, useAction } from "@/state/actions";
import { useDrop } from "@/state/dragging";
import { editFlow } from "@/state/flows";
import { Button, cx, EmptyState, IconButton, repeatable } from "@/ui";
import { addStep } from "./adding";
import { removeStep } from "./drafts";
import { nameOf } from "./graph";
import { nodeWidth } from "./layout";
import { StepBox } from "./StepBox";
import { useGraph } from "./useGraph";
import type { Listings } from "./useTools";
import { firstView, useRevealed, views } from "./useView";
import { Wire } from "./Wire";
import "./canvas.css";

const nodeTypes = { step: StepBox };
const edgeTypes = { wire: Wire };
const farZoom = 0.5;
// With fewer, all are drawn, so that Tab reaches those out of sight.
const manySteps = 30;

const joinsTwoSteps = ({ source, target }: Pick<Connection, "source" | "target">) => source !== target;

export function Canvas({ flow, listings, width }: { flow: Flow; listings: Listings; width: number }) {
  const { path } = flow;
  const { nodes, wires, onNodesChange, onWiresChange } = useGraph(flow, listings);
  const { screenToFlowPosition, zoomIn, zoomOut, fitView } = useReactFlow();
  const [view] = useState(() => views.get(path) ?? firstView(nodes, width));
  const far = useViewportStore(({ transform }) => transform[2] < farZoom);
  const area = useRef<HTMLElement>(null);
  const selected = nodes.find((node) => node.selected);
  const placed = flow.steps.some((step) => step.place);

  useRevealed(selected);
  useAction("tidy", () => editFlow(path, { op: "tidy" }), placed);
  const dropping = useDrop(area, (place, pointer) => {
    const { x, y } = screenToFlowPosition(pointer);
    void addStep(path, place, { x: x - nodeWidth / 2, y: y - 20 });
  });

  const connect = ({ source, sourceHandle, target, targetHandle }: Connection) =>
    editFlow(path, {
      op: "wire",
      step: nameOf(source),
      expression: nameOf(sourceHandle),
      to: nameOf(target),
      key: nameOf(targetHandle),
    });

  const removeSelected = (event: KeyboardEvent) => {
    if (event.key !== "Delete" && event.key !== "Backspace") return;
    const wire = wires.find((wire) => wire.selected);
    if (wire?.data?.removal) void editFlow(path, wire.data.removal);
    else if (selected && !wire) void removeStep(path, selected.data.step);
  };

  return (
    <section
      ref={area}
      aria-label="Canvas"
      tabIndex={-1}
      data-far={far}
      onKeyDown={removeSelected}
      // The canvas keeps a press from moving the focus, and a field is written only once it loses it.
      onPointerDownCapture={() => area.current?.focus()}
      className="relative h-full outline-none"
    >
      <ReactFlow
        nodes={nodes}
        edges={wires}
        nodeTypes={nodeTypes}
        edgeTypes={edgeTypes}
        onNodesChange={onNodesChange}
        onEdgesChange={onWiresChange}
        onConnect={connect}
        isValidConnection={joinsTwoSteps}
        defaultViewport={view}
        onMoveEnd={(_, viewport) => views.set(path, viewport)}
        minZoom={0.15}
        maxZoom={1.5}
        panOnScroll
        elevateEdgesOnSelect={false}
        attributionPosition="bottom-left"
        onlyRenderVisibleElements={nodes.length > manySteps}
        zoomOnDoubleClick={false}
        selectNodesOnDrag={false}
        deleteKeyCode={null}
        selectionKeyCode={null}
        multiSelectionKeyCode={null}
        panActivationKeyCode={null}
      >
        {nodes.length > 0 && (
          <Panel
            data-clear-of-toasts
            position="bottom-right"
            className="m-2! flex gap-0.5 rounded-lg border bg-raised p-0.5"
          >
            <IconButton icon={ZoomOut} label="Zoom out" {...repeatable} onClick={() => zoomOut()} />
            <IconButton icon={ZoomIn} label="Zoom in" {...repeatable} onClick={() => zoomIn()} />
            <IconButton icon={Maximize} label="Show the whole flow" onClick={() => fitView({ maxZoom: 1 })} />
            <IconButton icon={LayoutGrid} disabled={!placed} {...actionProps("tidy")} />
          </Panel>
        )}
      </ReactFlow>
      <div
        className={cx(
          "pointer-events-none absolute inset-0",
          dropping && "inset-ring-2 inset-ring-accent/60",
        )}
      >
        {nodes.length === 0 && (
          <EmptyState
            icon={Workflow}
            action={
              <Button icon={Plus} className="pointer-events-auto" {...buttonProps("addStep")}>
                Search for a tool
              </Button>
            }
          >
            Drag a tool here from the sidebar to make it the first step.
          </EmptyState>
        )}
      </div>
    </section>
  );
}
