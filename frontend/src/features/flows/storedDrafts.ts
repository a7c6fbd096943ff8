import { api } from "@/api";
import { allDrafts, type Draft, draftAt, draftId, keepDraft, useDrafts } from "@/state/flowDrafts";
import { inTurn } from "@/state/flows";
import { withPassphrase } from "@/state/passphrase";
import { saveSoon } from "@/state/saving";
import { toastError } from "@/ui";

/** The id in the store of each draft that this window has had, by its `draftId`. */
const storedIds = new Map<string, string>();

function storedId(draft: Draft) {
  const id = storedIds.get(draftId(draft)) ?? crypto.getRandomValues(new Uint32Array(2)).join("-");
  storedIds.set(draftId(draft), id);
  return id;
}

/** Makes the store agree with what is typed at a draft's place. */
function store(place: Draft) {
  const id = storedId(place);
  saveSoon(id, () => {
    const draft = draftAt(place);
    if (!draft) return api.ForgetUnwritten(place.path, id);
    const { path, step, field, text, base } = draft;
    return api.KeepUnwritten(path, { id, step, field, text, base });
  });
}

useDrafts.subscribe((now, before) => {
  for (const [id, draft] of Object.entries({ ...before, ...now })) if (now[id] !== before[id]) store(draft);
});

/** For when a file has changed: the store knows a step by what it does. */
export const storeDraftsAgain = (path: string) =>
  allDrafts()
    .filter((draft) => draft.path === path)
    .forEach(store);

/** A key that no step has, for a second text at one place. */
let spareKey = 0;

async function restore(path: string) {
  for (const { id, field, ...typed } of (await withPassphrase(() => api.Unwritten(path))) ?? []) {
    if ([...storedIds.values()].includes(id)) continue;
    const draft: Draft = { ...typed, path, field: field as Draft["field"], restored: true };
    if (draftAt(draft)) draft.step = { ...draft.step, key: --spareKey };
    storedIds.set(draftId(draft), id);
    keepDraft({ ...draft, refusal: "Patchbay ended first" });
  }
}

const visited = new Set<string>();

/** Brings back what was typed into a flow before a crash, at the first visit to it. */
export function restoreDrafts(path: string) {
  if (!visited.has(path)) void inTurn(() => restore(path).catch(toastError));
  visited.add(path);
}
