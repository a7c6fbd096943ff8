import { useCallback, useEffect } from "react";
import { create } from "zustand";
import { api } from "@/api";
import { toastError } from "@/ui";
import { withPassphrase } from "./passphrase";
import { saveSoon } from "./saving";
import { keepTab, type Place, placeId } from "./tabs";

/** Each part is text, stored by itself, so that a secret in it is found and sealed. */
type Part = "arguments" | "meta" | "asTask" | "method";

const useDrafts = create<Record<string, string>>(() => ({}));

const keyOf = (place: Place, part: Part) => `${placeId(place)}${part}`;
const storedKind = ({ kind }: Place, part: Part) => (part === "arguments" ? kind : `${kind}.${part}`);

export function setDraft(place: Place, text: string, part: Part = "arguments") {
  const key = keyOf(place, part);
  useDrafts.setState({ [key]: text });
  keepTab(placeId(place));
  saveSoon(key, () => api.SaveDraft(place.server, storedKind(place, part), place.name, text));
}

/** The draft as of this instant, for handlers that run before the next render. */
export const currentDraft = (place: Place, part: Part = "arguments"): string | undefined =>
  useDrafts.getState()[keyOf(place, part)];

async function loadDraft(place: Place, part: Part) {
  const read = () => api.Draft(place.server, storedKind(place, part), place.name);
  const saved = await withPassphrase(read).catch(toastError);
  if (currentDraft(place, part) === undefined) useDrafts.setState({ [keyOf(place, part)]: saved ?? "" });
}

/** One part of a tab's unsent request: undefined while loading, and "" if never edited. */
export function useDraft(
  { kind, server, name }: Place,
  part: Part = "arguments",
): [string | undefined, (text: string) => void] {
  const draft = useDrafts((drafts) => drafts[keyOf({ kind, server, name }, part)]);
  const missing = draft === undefined;
  useEffect(() => {
    if (missing) void loadDraft({ kind, server, name }, part);
  }, [missing, kind, server, name, part]);
  const set = useCallback(
    (text: string) => setDraft({ kind, server, name }, text, part),
    [kind, server, name, part],
  );
  return [draft, set];
}
