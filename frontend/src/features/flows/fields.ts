import type { FlowEdit, FlowStep } from "@/api";
import type { CaptureName, CasePrompt, Draft, Setting } from "@/state/flowDrafts";
import { rebased } from "@/widgets/schema-form";

type Field = Draft["field"];

const subjects: Partial<Record<Field, string>> = {
  args: "The arguments",
  answers: "The answers",
  expect: "The expectation",
  capture: "The capture",
  resource: "The URI",
  id: "The id",
  ask: "The prompt",
};

const isCaptureName = (field: Field): field is CaptureName => field.startsWith("$");

const isCasePrompt = (field: Field): field is CasePrompt => field.startsWith("ask of ");
const caseOf = (field: CasePrompt) => field.slice("ask of ".length);

/** What a sentence calls the text of a field. */
const subjectOf = (field: Field) =>
  subjects[field] ?? (isCaptureName(field) ? `The new name of ${field}` : `The value of “${field}”`);

/** How a sentence about a draft begins. The name of a step follows it. */
export const leadOf = (field: Field) =>
  field === "drafted" ? "The cases that a model wrote for" : `${subjectOf(field)} typed for`;

/** The edit that adds a step for drafted cases. */
export const editOfCases = ({ step, text }: Draft): FlowEdit => ({
  op: "addDrafts",
  eval: { server: step.peer, prompt: "", drafts: JSON.parse(text) },
});

export const waitsForEnter = (field: Field) => field === "expect" || field === "capture";

export const isJson = (field: Field) => field === "args" || field === "answers";

/** What the file has for a field of one line. */
export function writtenText(step: FlowStep, field: Setting | CaptureName | CasePrompt) {
  if (isCasePrompt(field)) return step.cases.find(({ id }) => id === caseOf(field))?.prompt ?? "";
  return isCaptureName(field) ? field.slice(1) : (step.settings[field] ?? "");
}

export const clash = "the file now has another value there";

const emptyJson = { args: "{}", answers: "[]" };

/** The edit that puts a draft into its step as that is now. It throws if the file has changed the same value. */
export function editOf(draft: Draft, step: FlowStep): FlowEdit {
  const { field, text, base, insists } = draft;
  if (field === "drafted") return editOfCases(draft);
  if (waitsForEnter(field)) return { op: field, step: step.id, expression: text.trim() };
  if (isCaptureName(field)) return { op: "rename", step: step.id, key: field.slice(1), value: text };
  if (isJson(field)) {
    const merged = rebased(base ?? emptyJson[field], text, step[field]);
    if (merged.clashed && !insists) throw new Error(clash);
    return {
      op: "set",
      step: step.id,
      key: field,
      value: merged.text === emptyJson[field] ? "" : merged.text,
    };
  }
  const written = writtenText(step, field);
  if (written !== (base ?? "").trim() && written !== text.trim() && !insists) throw new Error(clash);
  if (isCasePrompt(field))
    return { op: "adjust", step: step.id, case: caseOf(field), key: "ask", value: text };
  return { op: "adjust", step: step.id, key: field, value: text };
}
