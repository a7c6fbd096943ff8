// Holds each tab's drafts, and keeps them in the slots of the store.
import { useCallback, useEffect } from "react";
import { create } from "zustand";
import { api } from "@/api";
import { toastError } from "@/ui";
import { kinds } from "./kinds";
import { withPassphrase } from "./passphrase";
import { saveSoon } from "./saving";
import { followSecrets } from "./secretFields";
import { currentServer } from "./servers";
import { keepTab, type Place, placeId } from "./tabs";

/** Each part is text, stored by itself, so that a secret in it is found and sealed. */
type Part = "arguments" | "meta" | "asTask" | "method";
type Parts = Partial<Record<Part, string>>;
export type Texts = Parts & {
  /** The parts that could not be opened, as they are stored. Such a draft stays set aside. */
  sealed?: Parts;
  /** Pointers to the arguments that the history hides. They follow edits, and are not stored. */
  secretFields?: string[];
  /** Tells apart a draft and those that it took the place of, for what a form remembers of each. Not stored. */
  serial?: number;
  /** What the form remembers includes a union's variant that was never sent. Not stored. */
  hasUnsentVariant?: boolean;
};

export interface Draft {
  place: Place;
  /** Follows a rename, and is never that of a draft which another server had under the same name. */
  id?: number;
  texts: Texts;
  /** The last request that was recorded or opened here. Replacing it loses nothing. */
  recorded?: Texts;
  /** The call that holds that request, if one does. */
  recordedAs?: number;
  /** The last example that was filled in here. It too can be had again. */
  filledIn?: string;
  /** The unsent drafts that opened requests or examples took the place of, latest first. */
  replaced: Texts[];
  /** How many slots of the store are in use: the draft's, then one for each set aside. Missing until loaded. */
  slots?: number;
}

export const useDrafts = create<Record<string, Draft>>(() => ({}));

export const draftAt = (place: Place): Draft =>
  useDrafts.getState()[placeId(place)] ?? { place, texts: {}, replaced: [] };

let lastSerial = 0;

export const nextSerial = () => ++lastSerial;

export function update(place: Place, changes: Partial<Draft>) {
  const draft = draftAt(place);
  useDrafts.setState({ [placeId(place)]: { ...draft, id: draft.id ?? nextSerial(), ...changes } });
}

export const partsOf = ({ kind }: Place): Part[] => ["arguments", "meta", ...(kinds[kind].drafts ?? [])];

function storedKind({ kind }: Place, part: Part, slot: number) {
  const draft = slot === 0 ? kind : `${kind}.aside${slot}`;
  return part === "arguments" ? draft : `${draft}.${part}`;
}

/** The slot in a stored kind; 0 for one of another kind of place. */
function slotOf({ kind }: Place, stored: string) {
  const prefix = `${kind}.aside`;
  return stored.startsWith(prefix) ? Number.parseInt(stored.slice(prefix.length), 10) : 0;
}

export const same = (place: Place, one: Texts, other: Texts = {}) =>
  partsOf(place).every((part) => (one[part] ?? "") === (other[part] ?? ""));

export const isBlank = (place: Place, texts: Texts) => !texts.sealed && same(place, texts, {});

function savePart(place: Place, part: Part, slot: number, texts: Texts = {}) {
  const kind = storedKind(place, part, slot);
  const sealed = texts.sealed?.[part];
  // By the time that it is saved, another server may have the name.
  const generation = currentServer(place.server)?.generation ?? "";
  saveSoon(placeId(place) + kind, () =>
    sealed
      ? api.SaveSealedDraft(place.server, generation, kind, place.name, sealed)
      : api.SaveDraft(place.server, generation, kind, place.name, texts[part] ?? ""),
  );
}

/** Stores the draft and all that are set aside, and empties the slots that are left over. Gives them by slot. */
export function save(place: Place): Texts[] {
  const { texts, replaced, slots = 1 } = draftAt(place);
  const kept = [texts, ...replaced];
  // Last first, so that a draft has its new slot before its old one is overwritten.
  for (let slot = Math.max(slots, kept.length) - 1; slot >= 0; slot--) {
    for (const part of partsOf(place)) savePart(place, part, slot, kept[slot]);
  }
  update(place, { slots: kept.length });
  return kept;
}

export function setDraft(place: Place, text: string, part: Part) {
  const { texts: before, replaced } = draftAt(place);
  const texts = { ...before, [part]: text };
  texts.secretFields &&= followSecrets(texts.secretFields, before.arguments, texts.arguments);
  update(place, { texts });
  keepTab(placeId(place));
  if (replaced.length > 0) save(place);
  else savePart(place, part, 0, texts);
}

/** The draft as of this instant, for handlers that run before the next render. */
export const currentDraft = (place: Place, part: Part = "arguments"): string | undefined =>
  draftAt(place).texts[part];

type Opener = (read: () => Promise<string>) => Promise<string | undefined>;

export const asking: Opener = async (read) => (await withPassphrase(read).catch(toastError)) ?? undefined;
// Restoring the draft asks for its key, and says what is wrong.
const quietly: Opener = (read) => read().catch(() => undefined);

export async function readSlot(place: Place, slot: number, open: Opener): Promise<Texts> {
  const texts: Texts = {};
  const readPart = async (part: Part) => {
    const address = [place.server, storedKind(place, part, slot), place.name] as const;
    texts[part] = await open(() => api.Draft(...address));
    if (texts[part] !== undefined) return;
    const sealed = await api.SealedDraft(...address).catch(toastError);
    if (sealed) texts.sealed = { ...texts.sealed, [part]: sealed };
  };
  await Promise.all(partsOf(place).map(readPart));
  return withSecretFields(place, texts);
}

/** Texts get these before they are shown, or a secret would be in clear for a moment. */
export async function withSecretFields({ server, kind, name }: Place, texts: Texts): Promise<Texts> {
  if (!texts.arguments || kind === "compose") return texts;
  const found = await api.SecretFields(server, kind, name, texts.arguments).catch(toastError);
  return found?.length ? { ...texts, secretFields: found } : texts;
}

export const useSecretFields = (place: Place) =>
  useDrafts((drafts) => drafts[placeId(place)]?.texts.secretFields);

/** For when a mark has changed what the history hides. */
export async function refreshSecretFields() {
  for (const { place, texts } of Object.values(useDrafts.getState())) {
    if (!texts.arguments) continue;
    const { secretFields } = await withSecretFields(place, { arguments: texts.arguments });
    update(place, { texts: { ...draftAt(place).texts, secretFields } });
  }
}

/** The slots after the first, to the last in use. One is blank where the store has dropped a removed server's secret. */
async function readLaterSlots(place: Place): Promise<Texts[]> {
  const stored = (await api.DraftKinds(place.server, place.name).catch(toastError)) ?? [];
  const last = Math.max(0, ...stored.map((kind) => slotOf(place, kind)));
  const later = await Promise.all(Array.from({ length: last }, (_, at) => readSlot(place, at + 1, quietly)));
  return later.slice(0, later.findLastIndex((texts) => !isBlank(place, texts)) + 1);
}

async function load(place: Place) {
  const [first, later] = await Promise.all([readSlot(place, 0, asking), readLaterSlots(place)]);
  const aside = later.filter((texts) => !isBlank(place, texts));
  // What was typed meanwhile wins.
  const texts = { ...(first.sealed ? {} : first), ...draftAt(place).texts };
  // Without serials of their own, they would share what the form remembers of its variants.
  const replaced = (first.sealed ? [first, ...aside] : aside).map((each) => ({
    ...each,
    serial: nextSerial(),
  }));
  update(place, { texts, replaced, slots: 1 + later.length });
}

const loading = new Map<string, Promise<void>>();

export async function loadDraft(place: Place) {
  if (draftAt(place).slots) return;
  const id = placeId(place);
  const started = loading.get(id) ?? load(place).finally(() => loading.delete(id));
  loading.set(id, started);
  await started;
}

/** One part of a tab's unsent request: undefined while loading, and "" if never edited. */
export function useDraft(
  { kind, server, name }: Place,
  part: Part = "arguments",
): [string | undefined, (text: string) => void] {
  const draft = useDrafts((drafts) => {
    const { texts, slots } = drafts[placeId({ kind, server, name })] ?? {};
    return slots ? (texts?.[part] ?? "") : texts?.[part];
  });
  const missing = draft === undefined;
  useEffect(() => {
    if (missing) void loadDraft({ kind, server, name });
  }, [missing, kind, server, name]);
  const set = useCallback(
    (text: string) => setDraft({ kind, server, name }, text, part),
    [kind, server, name, part],
  );
  return [draft, set];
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

/** Has a server's drafts read from the store again. */
export function forgetDrafts(server: string) {
  const kept = Object.entries(useDrafts.getState()).filter(([, { place }]) => place.server !== server);
  useDrafts.setState(Object.fromEntries(kept), true);
}

export const draftsOf = (server: string) =>
  Object.values(useDrafts.getState()).filter(({ place }) => place.server === server);
