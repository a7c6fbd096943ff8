import { api } from "@/api";
import type { ContractChanges } from "@/api/cost";
import { useLive } from "@/state/live";
import { formatCount, formatNumber, toastError } from "@/ui";

/** How a server's definitions last changed, with at most this many rows. */
export function useChanges(server: string, rows: number) {
  return useLive(["changes", server, rows], () => api.Changes(server, rows), {
    topic: "servers",
    keepPrevious: rows > 0,
  });
}

export const dismiss = (server: string) => api.DismissChanges(server).catch(toastError);

export const countOf = ({ breaking, descriptions, compatible }: ContractChanges) =>
  breaking + descriptions + compatible;

/** "2 breaking, 1 description, 1 compatible". */
export function summaryOf({ breaking, descriptions, compatible }: ContractChanges): string {
  return [
    breaking && `${formatNumber(breaking)} breaking`,
    descriptions && formatCount(descriptions, "description"),
    compatible && `${formatNumber(compatible)} compatible`,
  ]
    .filter(Boolean)
    .join(", ");
}
