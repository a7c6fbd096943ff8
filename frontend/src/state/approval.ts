import { create } from "zustand";
import { api, type Consent } from "@/api";
import { showPrompt } from "./prompts";
import { refreshServers } from "./servers";

export interface ApprovalPrompt {
  consents: Consent[];
  settle: (approved: boolean) => void;
}

export const useApprovalPrompt = create<{ prompt?: ApprovalPrompt }>(() => ({}));

/** Asks about all that the project would do and the user has yet to agree to. False means that they have not. */
export async function approveProject(): Promise<boolean> {
  const consents = await api.Unapproved();
  if (consents.length === 0) return true;
  const approved = await showPrompt(useApprovalPrompt, { consents }, false);
  await refreshServers();
  return approved;
}
