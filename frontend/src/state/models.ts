import { create } from "zustand";
import { api, type Model } from "@/api";
import { changeNewChatModels } from "./chats";
import { useLive } from "./live";

/** The saved models. Undefined while they load. */
export const useModels = (): Model[] | undefined => useLive(api.Models, [], { topic: "models" }).data;

/** What each model that was renamed in this window is called now, by its earlier names. */
export const useModelRenames = create<ReadonlyMap<string, string>>(() => new Map());

/** Has chats keep to a model under its new name. `first` headed the list, which the new name may reorder. */
export function followRename(from: string, to: string, first: string) {
  const renamed = (name: string) => (name === from ? to : name);
  const renames = new Map([...useModelRenames.getState()].map(([was, now]) => [was, renamed(now)]));
  renames.set(from, to).delete(to);
  useModelRenames.setState(renames, true);
  return changeNewChatModels(first, renamed);
}

/** The open Models dialog, and who would like to use a model that is saved in it. */
export const useModelsDialog = create<{ open?: { onAdded?: (name: string) => void } }>(() => ({}));

export const showModels = (onAdded?: (name: string) => void) =>
  useModelsDialog.setState({ open: { onAdded } });
