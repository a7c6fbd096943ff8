import { create } from "zustand";
import { openTab, type Place, placeId } from "./tabs";

/** The tab that is to turn from its form to its definition. */
export const useWantedDefinition = create<{ tabId?: string }>(() => ({}));

/** Opens an entry's tab at the definition as the server sent it. */
export function showDefinition(place: Place) {
  useWantedDefinition.setState({ tabId: placeId(place) });
  openTab(place);
}
