import { create } from "zustand";
import { api, type Model } from "@/api";
import { useLive } from "./live";

/** The saved models. Undefined while they load. */
export const useModels = (): Model[] | undefined => useLive(api.Models, [], { topic: "models" }).data;

/** The open Models dialog, and who would like to use a model that is saved in it. */
export const useModelsDialog = create<{ open?: { onAdded?: (name: string) => void } }>(() => ({}));

export const showModels = (onAdded?: (name: string) => void) =>
  useModelsDialog.setState({ open: { onAdded } });
