// Sets an unsent draft aside when something takes its place, and restores it.
import { api, type CallRequest } from "@/api";
import {
  asking,
  type Draft,
  draftAt,
  isBlank,
  loadDraft,
  nextSerial,
  partsOf,
  readSlot,
  same,
  save,
  setDraft,
  type Texts,
  update,
  useDrafts,
  withSecretFields,
} from "./drafts";
import { saveNow } from "./saving";
import { followSecrets } from "./secretFields";
import { callShownAt, keepTab, type Place, placeId } from "./tabs";

/** A request as a draft, ready to be shown. */
export const draftOf = (place: Place, request: CallRequest) =>
  withSecretFields(place, textsOf(place, request));

function textsOf(place: Place, request: CallRequest): Texts {
  const all = { ...request, meta: request.meta ?? "", asTask: request.asTask ? "true" : "" };
  return Object.fromEntries(partsOf(place).map((part) => [part, all[part]]));
}

/** The draft as a list of one if it exists nowhere else, and else an empty list. */
function unsent({ place, texts, recorded, filledIn }: Draft, incoming: Texts): Texts[] {
  const example = { ...incoming, arguments: filledIn ?? incoming.arguments };
  const known =
    isBlank(place, texts) || [recorded, incoming, example].some((other) => same(place, texts, other));
  return known && !texts.hasUnsentVariant ? [] : [texts];
}

/** For just before a variant leaves the draft, which may then be sent without it. */
export function noteVariantLeft(place: Place) {
  const draft = draftAt(place);
  if (unsent(draft, {}).length > 0) update(place, { texts: { ...draft.texts, hasUnsentVariant: true } });
}

function noteRecorded(place: Place, recorded: Texts, callId?: number) {
  // A call that is not recorded has a negative id, and leaves the draft as its only copy.
  if (callId === undefined || callId > 0) update(place, { recorded, recordedAs: callId });
}

export async function noteSent(place: Place, request: CallRequest, callId: number) {
  noteRecorded(place, textsOf(place, request), callId);
  const { secretFields } = await draftOf(place, request);
  const { texts } = draftAt(place);
  const sent = secretFields && followSecrets(secretFields, request.arguments, texts.arguments);
  if (!sent || sent.every((pointer) => texts.secretFields?.includes(pointer))) return;
  update(place, { texts: { ...texts, secretFields: [...(texts.secretFields ?? []), ...sent] } });
}

/** A restart forgets which call holds a draft. It may be the one that its tab shows. */
async function recallRecorded(place: Place, callId: number) {
  const request = await api.Request(callId).catch(() => undefined);
  if (request && !draftAt(place).recorded) noteRecorded(place, textsOf(place, request), callId);
}

/** Loads a draft, and takes it for unsent again if its call has been pruned, or has yet to store it. */
export async function prepareToReplace(place: Place, shownCall = callShownAt(place)) {
  await loadDraft(place);
  const { texts, recorded } = draftAt(place);
  if (shownCall && !recorded && !isBlank(place, texts)) await recallRecorded(place, shownCall);
  const { recordedAs } = draftAt(place);
  if (!recordedAs) return;
  const isStored = await api.Summary(recordedAs).then(
    ({ outcome, argumentsLost }) => outcome !== "queued" && !argumentsLost,
    () => false,
  );
  if (!isStored) update(place, { recorded: undefined, recordedAs: undefined });
}

/** What a draft becomes when texts take its place, and `aside` is kept of it. */
function succeed(draft: Draft, texts: Texts, aside: Texts[]) {
  const { serial, hasUnsentVariant } =
    aside.length > 0 ? { serial: nextSerial(), hasUnsentVariant: false } : draft.texts;
  return { texts: { ...texts, serial, hasUnsentVariant }, replaced: [...aside, ...draft.replaced] };
}

/** Changes when the draft is set aside or restored. */
export const useDraftId = (place: Place) =>
  useDrafts((drafts) => {
    const draft = drafts[placeId(place)];
    return draft ? `draft ${draft.texts.serial ?? draft.id}` : placeId(place);
  });

/** Puts a request in a draft that has been prepared. What was unsent there can be restored. */
export function replaceDraft(place: Place, texts: Texts, callId?: number) {
  const draft = draftAt(place);
  const aside = same(place, draft.texts, texts) ? [] : unsent(draft, texts);
  update(place, succeed(draft, texts, aside));
  noteRecorded(place, texts, callId);
  keepTab(placeId(place));
  save(place);
}

/** Puts an example, or nothing, in place of a draft's arguments. What was typed there can be restored. */
export async function overwriteArguments(place: Place, text: string) {
  await prepareToReplace(place);
  const draft = draftAt(place);
  const before = draft.texts.arguments ?? "";
  const wasTyped = draft.texts.hasUnsentVariant || !["", draft.filledIn].includes(before);
  const typed = wasTyped && before !== text ? unsent(draft, {}) : [];
  update(place, { ...succeed(draft, draft.texts, typed), filledIn: text });
  setDraft(place, text, "arguments");
}

/** The draft that restoring would bring back. */
export const useReplacedDraft = (place: Place) => useDrafts((drafts) => drafts[placeId(place)]?.replaced[0]);

/** Puts a sealed draft's text in its place among those set aside, if its key can be had. */
async function unseal(place: Place, sealed: Texts) {
  const slot = save(place).indexOf(sealed);
  await saveNow();
  const opened = await readSlot(place, slot, asking);
  update(place, {
    replaced: draftAt(place).replaced.map((texts) =>
      texts === sealed ? { ...opened, serial: sealed.serial } : texts,
    ),
  });
}

/** Brings back the draft that was replaced last. Edits made since then wait their turn. */
export async function restoreDraft(place: Place) {
  const [latest] = draftAt(place).replaced;
  if (latest?.sealed) await unseal(place, latest);
  await prepareToReplace(place);
  const draft = draftAt(place);
  const [texts, ...older] = draft.replaced;
  if (!texts || texts.sealed) return;
  update(place, { texts, replaced: [...older, ...unsent(draft, texts)] });
  save(place);
}

export function discardReplacedDraft(place: Place) {
  update(place, { replaced: draftAt(place).replaced.slice(1) });
  save(place);
}

/** Puts back the drafts that a server had when it was removed. One that was typed since then is set aside. */
export async function bringDraftBack(place: Place, { id, texts, replaced }: Draft) {
  await loadDraft(place);
  // By its serial the form finds the text in a draft's other variants again.
  const withSerial = (each: Texts) => ({ ...each, serial: each.serial ?? id });
  const isNew = (each: Texts) => !replaced.some((own) => same(place, each, own));
  const now = draftAt(place);
  const since = [...unsent(now, texts), ...now.replaced].filter(isNew);
  update(place, { texts: withSerial(texts), replaced: [...since, ...replaced.map(withSerial)] });
  save(place);
}
