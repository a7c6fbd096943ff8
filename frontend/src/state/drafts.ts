import { useCallback, useEffect } from "react";
import { create } from "zustand";
import { api, type CallRequest } from "@/api";
import { toastError } from "@/ui";
import { withPassphrase } from "./passphrase";
import { saveSoon } from "./saving";
import { keepTab, type Place, placeId } from "./tabs";

/** Each part is text, stored by itself, so that a secret in it is found and sealed. */
type Part = "arguments" | "meta" | "asTask" | "method";
type Texts = Partial<Record<Part, string>>;

interface Draft {
  place: Place;
  /** A part is missing until it has loaded. */
  texts: Texts;
  /** The last request that was sent or opened here. Replacing it loses nothing. */
  recorded?: Texts;
  /** The unsent drafts that opened requests took the place of, latest first. */
  replaced: Texts[];
}

const useDrafts = create<Record<string, Draft>>(() => ({}));

const draftAt = (place: Place): Draft =>
  useDrafts.getState()[placeId(place)] ?? { place, texts: {}, replaced: [] };

function update(place: Place, changes: Partial<Draft>) {
  useDrafts.setState({ [placeId(place)]: { ...draftAt(place), ...changes } });
}

function partsOf({ kind }: Place): Part[] {
  if (kind === "compose") return ["arguments", "meta", "method"];
  return kind === "tool" ? ["arguments", "meta", "asTask"] : ["arguments", "meta"];
}

const storedKind = ({ kind }: Place, part: Part) => (part === "arguments" ? kind : `${kind}.${part}`);

function save(place: Place, parts: Part[]) {
  for (const part of parts) {
    const text = currentDraft(place, part) ?? "";
    saveSoon(placeId(place) + part, () =>
      api.SaveDraft(place.server, storedKind(place, part), place.name, text),
    );
  }
}

function setDraft(place: Place, text: string, part: Part) {
  const { texts, replaced } = draftAt(place);
  update(place, { texts: { ...texts, [part]: text } });
  keepTab(placeId(place));
  // The store may still hold the other parts of the replaced draft.
  save(place, replaced.length > 0 ? partsOf(place) : [part]);
}

/** The draft as of this instant, for handlers that run before the next render. */
export const currentDraft = (place: Place, part: Part = "arguments"): string | undefined =>
  draftAt(place).texts[part];

async function loadPart(place: Place, part: Part) {
  if (currentDraft(place, part) !== undefined) return;
  const read = () => api.Draft(place.server, storedKind(place, part), place.name);
  const saved = await withPassphrase(read).catch(toastError);
  // What was typed meanwhile wins.
  update(place, { texts: { [part]: saved ?? "", ...draftAt(place).texts } });
}

export const loadDraft = (place: Place) => Promise.all(partsOf(place).map((part) => loadPart(place, part)));

/** One part of a tab's unsent request: undefined while loading, and "" if never edited. */
export function useDraft(
  { kind, server, name }: Place,
  part: Part = "arguments",
): [string | undefined, (text: string) => void] {
  const draft = useDrafts((drafts) => drafts[placeId({ kind, server, name })]?.texts[part]);
  const missing = draft === undefined;
  useEffect(() => {
    if (missing) void loadPart({ kind, server, name }, part);
  }, [missing, kind, server, name, part]);
  const set = useCallback(
    (text: string) => setDraft({ kind, server, name }, text, part),
    [kind, server, name, part],
  );
  return [draft, set];
}

function textsOf(place: Place, request: CallRequest): Texts {
  const all = { ...request, meta: request.meta ?? "", asTask: request.asTask ? "true" : "" };
  return Object.fromEntries(partsOf(place).map((part) => [part, all[part]]));
}

/** The draft as a list of one if it exists nowhere else, and else an empty list. */
function unsent({ place, texts, recorded }: Draft, incoming: Texts): Texts[] {
  const equals = (other: Texts = {}) => partsOf(place).every((part) => texts[part] === (other[part] ?? ""));
  const blank = equals({});
  return blank || equals(recorded) || equals(incoming) ? [] : [texts];
}

export function noteSent(place: Place, request: CallRequest) {
  update(place, { recorded: textsOf(place, request) });
}

/** Puts a request in a draft that has been loaded. What was unsent there can be restored. */
export function replaceDraft(place: Place, request: CallRequest) {
  const draft = draftAt(place);
  const texts = textsOf(place, request);
  const replaced = [...unsent(draft, texts), ...draft.replaced];
  update(place, { texts, recorded: texts, replaced });
  keepTab(placeId(place));
  // Until the next edit the store keeps the unsent draft, so that a restart brings it back.
  if (replaced.length === 0) save(place, partsOf(place));
}

export const useHasReplacedDraft = (place: Place) =>
  useDrafts((drafts) => Boolean(drafts[placeId(place)]?.replaced.length));

/** Brings back the draft that was replaced last. Edits made since then wait their turn. */
export function restoreDraft(place: Place) {
  const draft = draftAt(place);
  const [texts, ...older] = draft.replaced;
  if (!texts) return;
  update(place, { texts, replaced: [...older, ...unsent(draft, texts)] });
  save(place, partsOf(place));
}

export function discardReplacedDraft(place: Place) {
  update(place, { replaced: draftAt(place).replaced.slice(1) });
  save(place, partsOf(place));
}

/** Follows the store, where a renamed server takes its drafts along. */
export function moveDrafts(from: string, to: string) {
  if (from === to) return;
  const moved = Object.values(useDrafts.getState())
    .filter(({ place }) => place.server !== to)
    .map((draft) =>
      draft.place.server === from ? { ...draft, place: { ...draft.place, server: to } } : draft,
    );
  useDrafts.setState(Object.fromEntries(moved.map((draft) => [placeId(draft.place), draft])), true);
}
