import { create } from "zustand";
import { api, type Call, type CallRequest, type ChatEval, type FlowEdit } from "@/api";
import { toast, toastError } from "@/ui";
import { editFlow, flowsWritten, openFlow } from "./flows";
import { flowName } from "./kinds";

export interface StepAddress {
  path: string;
  id: string;
  /** The row of its cases that made the call, which takes the expectations. */
  caseId?: string;
}

/** Calls on their way into a flow, while the user says which. */
export interface Saving {
  /** The name that a new flow is offered. */
  name: string;
  /** One for each step, in order. */
  steps: { edit: FlowEdit; request: CallRequest }[];
  /** An expectation or a capture for the last of them. */
  check?: FlowEdit;
  /** What the user should know of the steps. */
  notes?: string[];
  onSaved?: () => void;
}

export const useSaving = create<{ saving?: Saving }>(() => ({}));
export const stopSaving = () => useSaving.setState({ saving: undefined });

/** The steps that each tool, prompt, resource or method was saved as, the latest first. */
const savedAs = new Map<string, StepAddress[]>();

const keyOf = ({ server, method, name }: CallRequest) => JSON.stringify([server, method, name]);

function remember(request: CallRequest, step: StepAddress) {
  savedAs.set(keyOf(request), [step, ...(savedAs.get(keyOf(request)) ?? [])]);
}

/** The latest of them that makes this very call. Its file may have changed since, or be gone. */
async function stepRepeating(request: CallRequest, callId: number) {
  for (const step of savedAs.get(keyOf(request)) ?? []) {
    if (await api.StepRepeats(step.path, step.id, callId).catch(() => false)) return step;
  }
}

function stepOfCall({ summary: { id, server, method, name }, ...call }: Call): Saving["steps"][number] {
  const request = { server, method, name, arguments: call.arguments, meta: call.meta };
  return { edit: { op: "addCall", callId: id }, request };
}

function begin(steps: Saving["steps"], rest: Pick<Saving, "check" | "notes" | "onSaved"> = {}) {
  const first = steps[0]?.request;
  const words = (first?.name || first?.method)?.split("://").at(-1) ?? "";
  const name =
    words
      .replace(/[^\p{L}\p{N}_]+/gu, "-")
      .slice(0, 60)
      .replace(/^-|-$/g, "") || "flow";
  useSaving.setState({ saving: { name, steps, ...rest } });
}

/** Saves a request, with the answers of a call if that call made it as it stands. */
export const saveRequest = (request: CallRequest, callId?: number) =>
  begin([{ edit: { op: "add", request, callId }, request }]);

/** Saves calls from the history as steps, in the order that they were made. */
export async function saveCalls(ids: number[], onSaved: () => void) {
  const calls = await Promise.all(ids.toSorted((a, b) => a - b).map((id) => api.Call(id))).catch(toastError);
  if (calls) begin(calls.map(stepOfCall), { onSaved });
}

const opener = ({ path, id }: StepAddress) => ({ label: "Open", run: () => openFlow(path, id) });

/** Writes the steps to the end of the flow at `path` or, with none, to a new one. */
export async function finishSaving({ name, steps, check, onSaved }: Saving, path: string) {
  const edits = [...steps.map(({ edit }) => edit), ...(check ? [check] : [])];
  await flowsWritten();
  if (path) await api.EditFlow(path, "", edits);
  const written = path || (await api.NewFlow(name, edits));
  const added = (await api.Flow(written)).steps.slice(-steps.length).map(({ id }) => ({ path: written, id }));
  steps.forEach(({ request }, at) => void (added[at] && remember(request, added[at])));
  stopSaving();
  onSaved?.();
  if (added.length > 1) openFlow(written);
  else if (added[0]) toast(`Saved to ${flowName(written)}`, { action: opener(added[0]) });
}

async function stepIn({ path, id }: StepAddress) {
  const flow = await api.Flow(path).catch(() => undefined);
  return flow?.steps.find((step) => step.id === id);
}

/** Adds an expectation or a capture to a step: the one given, else the one that the call was, or now is, saved as. */
export async function addCheck(call: Call, check: FlowEdit, given?: StepAddress) {
  const fresh = stepOfCall(call);
  const callId = call.summary.id;
  await flowsWritten();
  const step = given ?? (await stepRepeating(fresh.request, callId));
  if (!step) return begin([fresh], { check });
  if ((await editFlow(step.path, { ...check, step: step.id, case: step.caseId, callId })) === undefined)
    return;
  const captures = check.op === "capture" ? (await stepIn(step))?.captures : [];
  const variable = captures?.find(({ value }) => value === check.expression)?.name;
  const added = step.caseId ? `Expectation added to the case ${step.caseId}` : "Expectation added";
  const done = variable ? `Captured as $${variable}` : added;
  if (given) toast(done);
  else toast(`${done} in ${flowName(step.path)}`, { action: opener(step) });
}

/** A chat's prompt, in the shape by which saved steps are listed and remembered. */
const requestOf = ({ eval: { server, prompt } }: ChatEval) => ({
  server,
  method: "ask",
  name: prompt,
  arguments: "",
});

/** Saves a chat's answer as a step that asks a model. */
export const saveEval = (made: ChatEval, check?: FlowEdit) =>
  begin([{ edit: { op: "addEval", eval: made.eval }, request: requestOf(made) }], {
    notes: made.notes,
    check,
  });

/** The latest step that a prompt was saved as, and that still has it. */
async function stepAsking(made: ChatEval) {
  for (const step of savedAs.get(keyOf(requestOf(made))) ?? []) {
    if ((await stepIn(step))?.settings.ask === made.ask) return step;
  }
}

/** Expects a chat's call, or one of its arguments, in the eval that its prompt was, or now is, saved as. */
export async function expectInEval(made: ChatEval, key?: string) {
  const { call } = made;
  if (!call) return;
  const check: FlowEdit = { op: "expectCall", call, key };
  await flowsWritten();
  const saved = await stepAsking(made);
  if (!saved) return saveEval(made, check);
  if ((await editFlow(saved.path, { ...check, step: saved.id })) !== undefined)
    toast(`Expectation added in ${flowName(saved.path)}`, { action: opener(saved) });
}
