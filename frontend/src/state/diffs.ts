import { useMemo } from "react";
import { api } from "@/api";
import { isPending } from "@/ui";
import { pastCalls, useLive } from "./live";
import { useHistoryRevision } from "./revision";

/** A call as lists show it, kept up to date. */
export const useSummary = (id: number) => useLive(api.Summary, [id], { topic: "calls", callId: id }).data;

/** How many differences two calls have, and the readers that a DiffView takes. */
export function useDiff(before: number, after: number) {
  const revision = useHistoryRevision();
  const waiting = [useSummary(before), useSummary(after)].some((call) => isPending(call?.outcome));
  // biome-ignore lint/correctness/useExhaustiveDependencies: new readers make the view read again.
  const readers = useMemo(
    () => ({
      load: (from: number, count: number) => api.Diff(before, after, from, count),
      detail: (position: number) => api.DiffDetail(before, after, position),
    }),
    [before, after, revision, waiting],
  );
  const { data, error } = useLive(api.Diff, [before, after, 0, 0], { ...pastCalls, revision: waiting });
  return { total: data?.total, error, waiting, readers };
}
