import { type OnNodesChange, useEdgesState } from "@xyflow/react";
import { useLayoutEffect, useMemo, useState } from "react";
import type { Flow, FlowEdit } from "@/api";
import { editFlow, selectStep, useSelectedStep } from "@/state/flows";
import { graphOf, nameOf, type StepNode } from "./graph";
import type { Listings } from "./useTools";

const same = (a: unknown, b: unknown) => JSON.stringify(a) === JSON.stringify(b);

/** The canvas would prefer a guess to what it has measured. */
const withoutGuess = (node: StepNode) =>
  node.measured && node.handles ? { ...node, handles: undefined } : node;

/** The file's nodes, keeping what the canvas has measured and the identity of those that did not change. */
function merge(shown: StepNode[], fresh: StepNode[], selectedId: string | undefined): StepNode[] {
  const known = new Map(shown.map((node) => [node.id, node]));
  return fresh.map((node) => {
    const old = known.get(node.id);
    const selected = node.data.step.id === selectedId;
    const position = old?.dragging ? old.position : node.position;
    if (!old || !same(old.data, node.data)) return withoutGuess({ ...old, ...node, position, selected });
    return old.selected === selected && same(old.position, position) ? old : { ...old, position, selected };
  });
}

/** What the canvas draws. The file decides it; only a drag under way and the selection are held here. */
export function useGraph(flow: Flow, listings: Listings) {
  const { path } = flow;
  const graph = useMemo(() => graphOf(flow, listings), [flow, listings]);
  const selectedId = useSelectedStep(flow)?.id;
  const [nodes, setNodes] = useState(graph.nodes);
  const [wires, setWires, onWiresChange] = useEdgesState(graph.wires);

  useLayoutEffect(() => setNodes((shown) => merge(shown, graph.nodes, selectedId)), [graph, selectedId]);
  useLayoutEffect(
    () =>
      setWires((shown) =>
        graph.wires.map((wire) => ({ ...wire, selected: shown.find(({ id }) => id === wire.id)?.selected })),
      ),
    [graph, setWires],
  );

  const onNodesChange: OnNodesChange<StepNode> = (changes) => {
    setNodes((shown) => changes.applyTo(shown).map(withoutGuess));
    const selections = changes.getByType("select");
    if (selections.length > 0)
      selectStep(path, nameOf(selections.find((change) => change.selected)?.id) || undefined);
    const moves = changes
      .getByType("position")
      .flatMap(({ id, position, dragging }): FlowEdit[] =>
        position && !dragging ? [{ op: "place", step: nameOf(id), ...position }] : [],
      );
    if (moves.length > 0) void editFlow(path, ...moves);
  };

  return { nodes, wires, onNodesChange, onWiresChange };
}
