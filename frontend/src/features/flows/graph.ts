import { type Edge, type Node, Position } from "@xyflow/react";
import type { Flow, FlowEdit, FlowStep, Port, ToolNode } from "@/api";
import { membersOf, parseJson } from "@/widgets/schema-form";
import { layOut, nodeWidth, standsBetween } from "./layout";
import { type Listings, labelOf, lackOf, toolOf } from "./useTools";

export interface StepPort extends Port {
  /** An input's argument, or an output's expression. */
  key: string;
  wired: boolean;
  /** The JSON that the step gives an input. */
  value?: string;
}

export type StepData = {
  path: string;
  number: number;
  label: string;
  step: FlowStep;
  lack?: string;
  inputs: StepPort[];
  outputs: StepPort[];
};

export type StepNode = Node<StepData, "step">;
export type WireEdge = Edge<{ path: string; removal: FlowEdit; blocked: boolean }, "wire">;

/** The canvas finds nodes and handles by CSS selectors, which a quote in a name would break. */
export const canvasId = (key: string) => `:${encodeURIComponent(key)}`;
export const nameOf = (id: string | null | undefined) => decodeURIComponent(id?.slice(1) ?? "");

const mostPorts = 7;

/** The ports that a node shows until it is selected. */
export const foldedPorts = (ports: StepPort[]) =>
  ports.filter((port, at) => at < mostPorts || port.wired || port.key === ".text" || port.key === ".json");

function heightOf({ inputs, outputs, step }: StepData) {
  const rows = (ports: StepPort[]) => Math.min(ports.length, foldedPorts(ports).length + 1);
  return 68 + 20 * Math.max(rows(inputs), rows(outputs)) + (step.control.length > 0 ? 24 : 0);
}

/** Roughly where a step's wires end. Without this the canvas draws every step once, to measure it. */
function guessedHandles({ inputs, outputs }: StepData): StepNode["handles"] {
  const left = { type: "target", position: Position.Left, x: 0 } as const;
  const right = { type: "source", position: Position.Right, x: nodeWidth } as const;
  const rows = (ports: StepPort[]) =>
    foldedPorts(ports).map(({ key }, row) => ({ id: canvasId(key), y: 71 + 20 * row }));
  return [
    { ...left, id: "step", y: 28 },
    ...rows(inputs).map((row) => ({ ...left, ...row })),
    ...rows(outputs).map((row) => ({ ...right, ...row })),
  ];
}

const wholeExpression = /^"\$\{\{ ?([^{}]*)\}\}"$/;

const plain = (name: string): Port => ({ name, type: "", required: false });

const distinct = <T extends { key: string }>(ports: T[]) =>
  ports.filter((port, at) => ports.findIndex((other) => other.key === port.key) === at);

function inputsOf(step: FlowStep, tool: ToolNode | undefined, wired: string[]): StepPort[] {
  const given = new Map(membersOf(parseJson(step.args)).map(({ key, value }) => [key.value, value]));
  const variables = (step.variables?.nodes[0]?.fields ?? []).map(({ name, required = false }) => ({
    ...plain(name),
    required,
  }));
  const ports = [...(tool?.inputs ?? variables), ...[...given.keys()].map(plain)].map((port) => {
    const value = given.get(port.name);
    const text =
      value &&
      ("text" in value ? value.text.replace(wholeExpression, "$1") : value.type === "array" ? "[…]" : "{…}");
    return { ...port, key: port.name, wired: wired.includes(port.name), value: text?.slice(0, 80) };
  });
  return distinct(ports);
}

function outputsOf(step: FlowStep, tool: ToolNode | undefined, used: string[]): StepPort[] {
  const wired = step.captures.filter(({ name }) => used.includes(name)).map(({ value }) => value);
  const ports = [
    ...(tool?.outputs ?? []).map((port) => ({ ...port, required: false, key: port.expression })),
    ...[".text", step.action === "ask" ? ".calls" : ".json"].map((key) => ({ ...plain(key), key })),
    ...step.captures.map(({ name, value }) => ({ ...plain(`$${name}`), type: value, key: value })),
  ];
  return distinct(ports).map((port) => ({ ...port, wired: wired.includes(port.key) }));
}

/** A flow as nodes and wires. */
export function graphOf({ path, steps, edges }: Flow, listings: Listings) {
  const order = new Map(steps.map((step, at) => [step.id, at]));
  const drawn = steps.map((step, at) => {
    const tool = toolOf(step, listings);
    const incoming = edges.filter((edge) => edge.to === step.id);
    const used = edges.filter((edge) => edge.from === step.id).map((edge) => edge.variable);
    const data: StepData = {
      path,
      step,
      number: at + 1,
      label: labelOf(step, listings),
      lack: lackOf(step, listings),
      inputs: inputsOf(
        step,
        tool,
        incoming.map((edge) => edge.argument),
      ),
      outputs: outputsOf(step, tool, used),
    };
    return {
      data,
      height: heightOf(data),
      place: step.place,
      feeders: incoming.map((edge) => order.get(edge.from) ?? 0),
    };
  });
  const points = layOut(drawn);
  const boxes = points.map((point, at) => ({ ...point, height: drawn[at]?.height ?? 0 }));
  const nodes = drawn.map(
    ({ data, height }, at): StepNode => ({
      id: canvasId(data.step.id),
      type: "step",
      position: points[at] ?? { x: 0, y: 0 },
      initialWidth: nodeWidth,
      initialHeight: height,
      handles: guessedHandles(data),
      ariaLabel: `Step ${data.step.id}`,
      data,
    }),
  );
  const wires = edges.map(({ from, variable, to, argument }): WireEdge => {
    const capture = steps[order.get(from) ?? 0]?.captures.find(({ name }) => name === variable);
    return {
      id: canvasId(JSON.stringify([from, variable, to, argument])),
      type: "wire",
      source: canvasId(from),
      sourceHandle: canvasId(capture?.value ?? ""),
      target: canvasId(to),
      targetHandle: argument ? canvasId(argument) : "step",
      ariaLabel: `Wire from ${from} to ${argument ? `${argument} of ` : ""}${to}`,
      // One that feeds a condition or an expectation goes only with its expression.
      selectable: argument !== "",
      data: {
        path,
        removal: { op: "unwire", step: to, key: argument, value: variable },
        blocked: standsBetween(boxes, order.get(from) ?? 0, order.get(to) ?? 0),
      },
    };
  });
  return { nodes, wires };
}
