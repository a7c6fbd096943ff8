import { api, type FlowStep, type ToolNode } from "@/api";
import { useLive } from "@/state/live";
import { formatCount } from "@/ui";

/** What one server has of the tools that a flow calls. */
interface Listing {
  tools: ToolNode[];
  /** False until the server has listed a tool. */
  listed: boolean;
}

export type Listings = ReadonlyMap<string, Listing>;

async function listingOf(peer: string, names: string[]): Promise<Listing> {
  const tools = await api.Nodes(peer, names);
  const listed = tools.length > 0 || (await api.Catalog(peer)).entries.some(({ kind }) => kind === "tool");
  return { tools, listed };
}

async function listingsOf(wanted: (readonly [string, string[]])[]): Promise<Listings> {
  const unlisted = () => ({ tools: [], listed: false });
  const listings = wanted.map(
    async ([peer, names]) => [peer, await listingOf(peer, names).catch(unlisted)] as const,
  );
  return new Map(await Promise.all(listings));
}

/** The definitions behind a flow's steps, by server. Undefined while they first load. */
export function useTools(steps: FlowStep[]): Listings | undefined {
  const calls = steps.filter((step) => step.action === "tool" && step.peer);
  const wanted = [...new Set(calls.map((step) => step.peer))].sort().map((peer) => {
    const names = calls.filter((step) => step.peer === peer).map((step) => step.name);
    return [peer, [...new Set(names)].sort()] as const;
  });
  return useLive(listingsOf, [wanted], { topic: "servers", keepPrevious: true }).data;
}

export const toolOf = (step: FlowStep, listings: Listings) =>
  step.action === "tool" ? listings.get(step.peer)?.tools.find((tool) => tool.name === step.name) : undefined;

/** Why a step has no definition to show, if it should have one. */
export function lackOf(step: FlowStep, listings: Listings) {
  if (!step.peer) return "unknown server";
  const listing = listings.get(step.peer);
  if (step.action !== "tool" || !listing || toolOf(step, listings) || step.name.includes("${{"))
    return undefined;
  return listing.listed ? "unknown tool" : "tools not listed";
}

/** What a step is headed with. An eval's prompts may all be in its cases. */
export const labelOf = (step: FlowStep, listings: Listings) =>
  toolOf(step, listings)?.label ?? (step.name || formatCount(step.cases.length, "prompt"));
