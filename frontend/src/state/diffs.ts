import { useMemo } from "react";
import { api } from "@/api";
import { pastCalls, useLive } from "./live";
import { useHistoryRevision } from "./revision";

/** How many differences two calls have, and the readers that a DiffView takes. */
export function useDiff(before: number, after: number) {
  const revision = useHistoryRevision();
  // biome-ignore lint/correctness/useExhaustiveDependencies: new readers make the view read again.
  const readers = useMemo(
    () => ({
      load: (from: number, count: number) => api.Diff(before, after, from, count),
      detail: (position: number) => api.DiffDetail(before, after, position),
    }),
    [before, after, revision],
  );
  const { data, error } = useLive(["changes", before, after], () => readers.load(0, 0), pastCalls);
  return { total: data?.total, error, readers };
}
