import { create } from "zustand";
import { api } from "@/api";
import { useLive } from "@/state/live";
import { withServer } from "@/state/starting";
import { keepTab, type Tab } from "@/state/tabs";
import { toastError } from "@/ui";
import { hasFailed } from "./standing";

export const useSkill = ({ server, name }: Tab) =>
  useLive(api.Skill, [server, name], { topic: "servers", delayMs: 30 });

/** The tabs whose skill is being verified. */
export const useVerifying = create<Record<string, boolean>>(() => ({}));

/** Reads every file, and turns the tab to the first that failed, or else to SKILL.md. */
export async function verifySkill({ id, server, name }: Tab) {
  keepTab(id);
  useVerifying.setState({ [id]: true });
  try {
    await withServer(server, () => api.VerifySkill(server, name));
    const { files } = await api.Skill(server, name);
    const callId = (files.find(hasFailed) ?? files[0])?.callId;
    if (callId) keepTab(id, { callId });
  } catch (error) {
    toastError(error);
  }
  useVerifying.setState({ [id]: false });
}
