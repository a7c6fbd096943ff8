import { create } from "zustand";
import { api, type FlowEdit, type FlowStep } from "@/api";
import { runFlows } from "@/state/flowRuns";
import { inTurn, rereadFlow } from "@/state/flows";
import { flowName } from "@/state/kinds";
import { errorMessage, toast } from "@/ui";
import { rebased } from "@/widgets/schema-form";

/**
 * Text typed into a step that is not in the file yet. It waits until its field is left, so that a
 * half-typed expression or secret never reaches the file, and one field is one step to undo.
 */
export interface Draft {
  path: string;
  /** The step as it was at the last key press. */
  step: FlowStep;
  field: "args" | "expect" | "capture";
  text: string;
  /** The arguments that the text is an edit of. */
  base?: string;
  /** Why the last try to write it failed. */
  refusal?: string;
  /** It is to replace a change that the file has to the same value. */
  insists?: boolean;
}

export type DraftPlace = Pick<Draft, "path" | "step" | "field">;

export const draftId = ({ path, step, field }: DraftPlace) => `${step.key} ${field} ${path}`;

/** Held outside the fields, which come and go with the selection, the tab and a half-written file. */
export const useDrafts = create<Record<string, Draft>>(() => ({}));

export const useDraft = (place: DraftPlace): Draft | undefined => useDrafts((all) => all[draftId(place)]);

const draftAt = (place: DraftPlace): Draft | undefined => useDrafts.getState()[draftId(place)];
const allDrafts = () => Object.values(useDrafts.getState());

export const keepDraft = (draft: Draft) => useDrafts.setState({ [draftId(draft)]: draft });

export const dropDraft = (place: DraftPlace) =>
  useDrafts.setState(({ [draftId(place)]: _dropped, ...rest }) => rest, true);

export const clash = "the file now has another value there";

function editOf({ field, text, base = "{}", insists }: Draft, step: FlowStep): FlowEdit {
  if (field !== "args") return { op: field, step: step.id, expression: text.trim() };
  const merged = rebased(base, text, step.args);
  if (merged.clashed && !insists) throw new Error(clash);
  return { op: "set", step: step.id, key: "args", value: merged.text === "{}" ? "" : merged.text };
}

/** Reads the file afresh, since an editor's save may not have been heard of yet. */
async function write(draft: Draft) {
  const { steps, problems, revision } = await api.Flow(draft.path);
  const step = steps.find(({ key }) => key === draft.step.key);
  if (!step) throw new Error(problems.length > 0 ? "the file has a problem" : "the step is no longer there");
  await api.EditFlow(draft.path, revision, [editOf(draft, step)]);
  await rereadFlow(draft.path);
}

async function tryToWrite(place: DraftPlace) {
  const draft = draftAt(place);
  if (!draft) return;
  const refusal = await write(draft).catch(errorMessage);
  // Typing may have gone on meanwhile.
  const latest = draftAt(place);
  if (!latest) return;
  if (refusal) keepDraft({ ...latest, refusal, insists: false });
  else if (latest.text === draft.text) dropDraft(place);
  else if (latest.base === draft.base) keepDraft({ ...latest, base: draft.text });
}

export const writeDraft = (place: DraftPlace) => inTurn(() => tryToWrite(place));

/** Writes all drafts, or those chosen. One that is refused stays, with the reason. */
export const writeDrafts = (chosen: (draft: Draft) => boolean = () => true) =>
  inTurn(async () => {
    for (const draft of allDrafts().filter(chosen)) await tryToWrite(draft);
  });

/** Runs flows with all that has been typed into them, or says why not. */
export async function runAsTyped(paths: string[]) {
  const inRun = ({ path }: Draft) => paths.includes(path);
  await writeDrafts(inRun);
  // One may have needed another, as an expectation needs a capture.
  await writeDrafts((draft) => inRun(draft) && draft.refusal !== undefined);
  const refused = allDrafts().find((draft) => inRun(draft) && draft.refusal);
  if (!refused) return runFlows(paths);
  toast(`Nothing was run, because an edit could not be written to “${flowName(refused.path)}”.`, {
    failed: true,
  });
}
