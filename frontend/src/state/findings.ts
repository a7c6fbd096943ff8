import { create } from "zustand";
import { ApiError, api, type FuzzFinding, isNotFound } from "@/api";
import { formatCount, toast, toastError } from "@/ui";
import { openRequest, showCall } from "./calls";
import { openFlow } from "./flows";
import { flowName, methodOf } from "./kinds";
import { applyChanges } from "./live";

/** Findings on their way into flows, while the user says where or under which server's name. */
export interface SavingFindings {
  server: string;
  keys: string[];
  isOutsider?: boolean;
}

export const useSavingFindings = create<{ saving?: SavingFindings }>(() => ({}));
export const stopSavingFindings = () => useSavingFindings.setState({ saving: undefined });

export async function writeFindings(saving: SavingFindings) {
  try {
    const [first = "", ...others] = await api.SaveFindings(saving.server, saving.keys);
    stopSavingFindings();
    if (others.length > 0) toast(`Saved ${formatCount(others.length + 1, "flow")}`);
    else toast(`Saved as ${flowName(first)}`, { action: { label: "Open", run: () => openFlow(first) } });
  } catch (error) {
    if (!(error instanceof ApiError && error.code === "notInProject")) throw error;
    useSavingFindings.setState({ saving: { ...saving, isOutsider: true } });
  } finally {
    // A folder that the save has just made is not watched yet.
    applyChanges([{ topic: "flows", callId: 0 }]);
  }
}

/** Writes a flow for each, and asks first only if there is no folder of flows. */
export async function saveFindings(server: string, findings: FuzzFinding[]) {
  const saving = { server, keys: findings.map(({ key }) => key) };
  try {
    if ((await api.Flows()).folder) await writeFindings(saving);
    else useSavingFindings.setState({ saving });
  } catch (error) {
    toastError(error);
  }
}

const explainLostCall = (error: unknown) =>
  toastError(isNotFound(error) ? "That call is no longer in the history." : error);

/** Where the findings of a server lead, as the props of their list. */
export const findingActions = (server: string) => ({
  onShowCall: ({ callId }: FuzzFinding) => api.Summary(callId).then(showCall).catch(explainLostCall),
  onOpenForm: ({ kind, subject, arguments: given }: FuzzFinding) =>
    openRequest({ server, method: methodOf({ kind }), name: subject, arguments: given }).catch(toastError),
  onSave: (finding: FuzzFinding) => saveFindings(server, [finding]),
});
