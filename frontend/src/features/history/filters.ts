import type { CallSummary } from "@/api";

/** What narrows the list within its tab. An empty field matches all. */
export type Filters = typeof noFilters;

export const noFilters = {
  server: "",
  name: "",
  outcome: "",
  source: "",
  period: "",
  pinned: false,
};

export const sourceNames: Record<CallSummary["source"], string> = {
  window: "The window",
  cli: "The command line",
  flow: "A flow",
  load: "A load test",
  fuzz: "Find bugs",
  model: "A model",
  app: "An app",
  tap: "A tap",
  recording: "A recording",
};

/** The local midnight that began the day `daysAgo` days back. */
const midnight = (daysAgo: number) => new Date().setHours(-24 * daysAgo, 0, 0, 0);

export const periods: Record<string, () => { since?: number; until?: number }> = {
  "Last hour": () => ({ since: Date.now() - 3_600_000 }),
  Today: () => ({ since: midnight(0) }),
  Yesterday: () => ({ since: midnight(1), until: midnight(0) }),
  "Last 7 days": () => ({ since: midnight(6) }),
  "Last 30 days": () => ({ since: midnight(29) }),
  "Over 30 days ago": () => ({ until: midnight(29) }),
};
