import { api, type FlowStep } from "@/api";
import { allDrafts, type Draft, type DraftPlace, draftAt, dropDraft, keepDraft } from "@/state/flowDrafts";
import { runFlows } from "@/state/flowRuns";
import { editStep, flowsWritten, inTurn, openFlow, rereadFlow } from "@/state/flows";
import { flowName } from "@/state/kinds";
import { flowPlace, placeId, useTabs } from "@/state/tabs";
import { errorMessage, toast } from "@/ui";
import { editOf, editOfCases, isJson, waitsForEnter } from "./fields";

/** Reads the file afresh, since an editor's save may not have been heard of yet. */
async function editNow(draft: Draft) {
  const { steps, problems, revision } = await api.Flow(draft.path);
  if (draft.field === "drafted") return { revision, edit: editOfCases(draft) };
  const step = steps.find(({ key }) => key === draft.step.key);
  if (!step) throw new Error(problems.length > 0 ? "the file has a problem" : "the step is no longer there");
  return { revision, step, edit: editOf(draft, step) };
}

/** Gives the JSON that the step had in that field, and what was sent in its place. */
async function write(draft: Draft) {
  const { revision, step, edit } = await editNow(draft);
  await api.EditFlow(draft.path, revision, [edit]);
  await rereadFlow(draft.path);
  return { replaced: isJson(draft.field) ? step?.[draft.field] : undefined, sent: edit.value || draft.text };
}

async function tryToWrite(place: DraftPlace) {
  const draft = draftAt(place);
  if (!draft) return;
  const done = await write(draft).catch(errorMessage);
  // Typing may have gone on meanwhile.
  const latest = draftAt(place);
  if (!latest) return;
  // Clicking Keep mine leaves the field first, and the try that this starts must not use up the click.
  if (typeof done === "string")
    keepDraft({ ...latest, refusal: done, insists: latest.insists && !draft.insists });
  else if (latest.text === draft.text) dropDraft(place);
  else if (latest.base === draft.base) keepDraft({ ...latest, base: draft.text });
  // It was laid over the file as that was before this write, in which a secret may have become a variable.
  else if (latest.base === done.replaced) keepDraft({ ...latest, base: done.sent });
}

export const writeDraft = (place: DraftPlace) => inTurn(() => tryToWrite(place));

/** Writes the chosen drafts. One that is refused stays, with the reason. */
export const writeDrafts = (chosen: (draft: Draft) => boolean) =>
  inTurn(async () => {
    for (const draft of allDrafts().filter(chosen)) await tryToWrite(draft);
  });

const isUntried = ({ field, refusal }: Draft) => !waitsForEnter(field) && !refusal;

/** For when fields go from the screen, which leaves them too. */
export const writeLeftArguments = () => writeDrafts(isUntried);

async function holdsNewSecret(draft: Draft) {
  // An edit that cannot be made hides nothing, and trying it says why.
  const now = await editNow(draft).catch(() => undefined);
  return now !== undefined && api.WouldHide(draft.path, now.edit).catch(() => true);
}

/**
 * For when another program takes the keyboard, and typing may go on afterwards. A secret waits:
 * half of it would become a variable, and the rest would be typed after that in clear.
 */
export const writeOnSwitching = () =>
  inTurn(async () => {
    if (document.activeElement?.matches("[type=password]")) return;
    for (const draft of allDrafts().filter(isUntried))
      if (!(await holdsNewSecret(draft)) && draftAt(draft) === draft) await tryToWrite(draft);
  });

export function discardDrafts(drafts: Draft[]) {
  if (drafts.length === 0) return;
  drafts.forEach(dropDraft);
  toast("The edit was discarded", { action: { label: "Undo", run: () => drafts.forEach(keepDraft) } });
}

/** Removes a step, and with it what was typed there. */
export async function removeStep(path: string, { key }: FlowStep) {
  const refused = (await editStep(path, key, () => ({ op: "remove" }))) === undefined;
  if (!refused) discardDrafts(allDrafts().filter((draft) => draft.path === path && draft.step.key === key));
}

const isOpen = (path: string) => useTabs.getState().tabs.some(({ id }) => id === placeId(flowPlace(path)));

function refuseRun({ path, step }: Draft, reason: string) {
  toast(`Nothing was run, because ${reason} “${flowName(path)}”.`, {
    failed: true,
    action: { label: "Show", run: () => openFlow(path, step.key) },
  });
}

/** Runs flows with all that has been typed into them, or says why not. */
export async function runAsTyped(paths: string[], run: (paths: string[]) => Promise<unknown> = runFlows) {
  const inRun = ({ path }: Draft) => paths.includes(path);
  await flowsWritten();
  // Closing a flow may have been a way to give its text up.
  const left = allDrafts().find((draft) => inRun(draft) && !isOpen(draft.path));
  if (left) return refuseRun(left, "an edit was left unwritten in");
  await writeDrafts(inRun);
  // One may have needed another, as an expectation needs a capture.
  await writeDrafts((draft) => inRun(draft) && draft.refusal !== undefined);
  const refused = allDrafts().find((draft) => inRun(draft) && draft.refusal);
  return refused ? refuseRun(refused, "an edit could not be written to") : run(paths);
}
