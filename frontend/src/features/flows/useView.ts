import { useReactFlow, useViewportStore, type Viewport } from "@xyflow/react";
import { useEffect, useEffectEvent } from "react";
import type { StepNode } from "./graph";
import { nodeWidth } from "./layout";

const margin = 32;
const smallestLegible = 0.75;

/** Where each flow was last looked at, by its path. */
export const views = new Map<string, Viewport>();

/** The start of a flow, as large as fits while it can still be read. */
export function firstView(nodes: StepNode[], width: number): Viewport {
  if (nodes.length === 0) return { x: margin, y: margin, zoom: 1 };
  const xs = nodes.map((node) => node.position.x);
  const [left, top] = [Math.min(...xs), Math.min(...nodes.map((node) => node.position.y))];
  const fit = (width - 2 * margin) / (Math.max(...xs) + nodeWidth - left);
  const zoom = Math.max(smallestLegible, Math.min(1, fit));
  return { x: margin - left * zoom, y: margin - top * zoom, zoom };
}

/** How far a span must move to lie within a room. Its start wins where it cannot fit. */
const shift = (start: number, size: number, room: number) =>
  Math.max(12 - start, Math.min(0, room - 12 - start - size));

/** Pans just enough to show a step, when it is selected and when the canvas changes size. */
export function useRevealed(node: StepNode | undefined) {
  const { getViewport, setViewport } = useReactFlow();
  const width = useViewportStore((view) => view.width);
  const height = useViewportStore((view) => view.height);
  const reveal = useEffectEvent(() => {
    if (!node || node.dragging) return;
    const { x, y, zoom } = getViewport();
    const dx = shift(x + node.position.x * zoom, nodeWidth * zoom, width);
    const dy = shift(y + node.position.y * zoom, (node.measured?.height ?? 120) * zoom, height);
    if (dx || dy) void setViewport({ x: x + dx, y: y + dy, zoom });
  });
  const id = node?.id;
  useEffect(() => {
    if (id && width && height) reveal();
  }, [id, width, height]);
}
