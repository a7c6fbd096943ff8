import { useCallback, useEffect } from "react";
import { create } from "zustand";
import { api } from "@/api";
import { toastError } from "@/ui";
import { withPassphrase } from "./passphrase";
import { saveSoon } from "./saving";
import { keepTab, type Place, placeId } from "./tabs";

const useDrafts = create<Record<string, string>>(() => ({}));

export function setDraft(place: Place, json: string) {
  const id = placeId(place);
  useDrafts.setState({ [id]: json });
  keepTab(id);
  saveSoon(id, () => api.SaveDraft(place.server, place.kind, place.name, json));
}

/** The draft as of this instant, for handlers that run before the next render. */
export const currentDraft = (place: Place): string | undefined => useDrafts.getState()[placeId(place)];

async function loadDraft(place: Place) {
  const saved = await withPassphrase(() => api.Draft(place.server, place.kind, place.name)).catch(toastError);
  if (currentDraft(place) === undefined) useDrafts.setState({ [placeId(place)]: saved ?? "" });
}

/** A tool's arguments as JSON text: undefined while loading, and "" if never edited. */
export function useDraft({ kind, server, name }: Place): [string | undefined, (json: string) => void] {
  const draft = useDrafts((drafts) => drafts[placeId({ kind, server, name })]);
  const missing = draft === undefined;
  useEffect(() => {
    if (missing) void loadDraft({ kind, server, name });
  }, [missing, kind, server, name]);
  return [draft, useCallback((json) => setDraft({ kind, server, name }, json), [kind, server, name])];
}
