import { isPending } from "@/ui";

export const pageSize = 100;

export interface Loaded<Call> {
  /** Newest first. */
  calls: Call[];
  /** There is nothing older. */
  complete: boolean;
}

// Ids say nothing of the order, since a recording's calls are older than theirs suggest.
const placeIn = (calls: { id: number }[], id: number) => calls.findIndex((call) => call.id === id);

/**
 * Brings a loaded history up to date and extends or cuts it to `wanted` calls. Within a revision a
 * finished call never changes, so only the pages down to the oldest pending call are fetched again.
 */
export async function loadHistory<Call extends { id: number; outcome: string }>(
  fetchPage: (before: number) => Promise<Call[]>,
  held: Loaded<Call> | undefined,
  wanted: number,
): Promise<Loaded<Call>> {
  const settledUpTo = (held?.calls.findLast((call) => isPending(call.outcome)) ?? held?.calls[0])?.id;
  let calls: Call[] = [];
  let complete = false;
  const oldest = () => calls.at(-1)?.id ?? 0;
  const extend = async () => {
    const page = await fetchPage(oldest());
    calls = calls.concat(page);
    complete = page.length < pageSize;
  };

  do await extend();
  while (!complete && calls.length < wanted && settledUpTo !== undefined && placeIn(calls, settledUpTo) < 0);
  const seam = placeIn(held?.calls ?? [], oldest());
  if (!complete && held && seam >= 0) {
    const older = held.calls.slice(seam + 1);
    complete = held.complete && older.length > 0;
    calls = calls.concat(older);
  }
  while (!complete && calls.length < wanted) await extend();
  return { calls: calls.slice(0, wanted), complete: complete && calls.length <= wanted };
}
