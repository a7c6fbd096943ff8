import { useState } from "react";
import { api, type CallSummary } from "@/api";
import { useLive } from "@/state/live";
import { type Filters, periods } from "./filters";
import { type Loaded, loadHistory, pageSize } from "./paging";

// A quick call paints its result first, and then enters the list once, already finished.
const refreshDelayMs = 80;

export type CallQuery = Filters & { method: string; search: string };

/** What the list shows, of which a load keeps all that is still sound. */
let held: (Loaded<CallSummary> & { key: string; revision: string }) | undefined;

const filterOf = ({ period, ...fields }: CallQuery) => ({ ...fields, ...periods[period]?.() });

export async function anyMatch(query: CallQuery) {
  const calls = await api.History({ ...filterOf(query), before: 0, limit: 1 });
  return calls.length > 0;
}

async function load(query: CallQuery, wanted: number) {
  const key = JSON.stringify(query);
  const filter = { ...filterOf(query), limit: pageSize };
  const revision = await api.HistoryRevision();
  // A call far down the list may come to match a search or an outcome only as it ends.
  const sound = held?.key === key && held.revision === revision && !query.search && !query.outcome;
  const loaded = await loadHistory(
    (before) => api.History({ ...filter, before }),
    sound ? held : undefined,
    wanted,
  );
  return { ...loaded, key, revision };
}

/** The calls that match, newest first, kept up to date. `more` asks for another page. */
export function useCalls(query: CallQuery) {
  const key = JSON.stringify(query);
  const [asked, setAsked] = useState({ key, count: pageSize });
  const wanted = asked.key === key ? asked.count : pageSize;
  const { data, error } = useLive(load, [query, wanted], {
    topic: "calls",
    delayMs: refreshDelayMs,
    keepPrevious: true,
  });
  held = data;
  const more = () => {
    const count = (data?.calls.length ?? 0) + pageSize;
    if (data?.key === key && !data.complete && data.calls.length >= wanted) setAsked({ key, count });
  };
  return { data, error, more };
}
