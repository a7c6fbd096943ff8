import type { ContractChanges } from "@/api";
import { api } from "@/api";
import { useLive } from "@/state/live";
import { toastError } from "@/ui";

/** How a server's definitions have changed since the last dismissal, with at most this many rows. */
export function useChanges(server: string, rows: number) {
  return useLive(api.Changes, [server, rows], { topic: "servers", keepPrevious: rows > 0, steady: true });
}

export const dismiss = (server: string) => api.DismissChanges(server).catch(toastError);

export const countOf = ({ breaking, descriptions, compatible }: ContractChanges) =>
  breaking + descriptions + compatible;

export function useChangeCount(server: string) {
  const { data } = useChanges(server, 0);
  return data ? countOf(data) : 0;
}
