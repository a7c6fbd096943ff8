import { useEffect, useMemo, useState } from "react";
import type { Matches, Source } from "@/api";
import { formatNumber } from "@/ui";
import { type DocumentReader, sourceKey } from "./reader";

/** Follows a value once it has stopped changing, so that Go does not work on every keystroke. */
export function useSettled(value: string, delayMs: number): string {
  const [settled, setSettled] = useState(value);
  useEffect(() => {
    const timer = setTimeout(setSettled, value ? delayMs : 0, value);
    return () => clearTimeout(timer);
  }, [value, delayMs]);
  return value && settled;
}

interface Found extends Matches {
  key: string;
  at: number;
}

/** The matches of a query in a source, and which of them the user is on. */
export function useSearch(reader: DocumentReader, source: Source | undefined, query: string) {
  const key = `${sourceKey(source)} ${query}`;
  const [last, setFound] = useState<Found>();
  const found = last?.key === key ? last : undefined;

  // biome-ignore lint/correctness/useExhaustiveDependencies: the key stands for the source and the query.
  useEffect(() => {
    if (!source || !query) return;
    let wanted = true;
    void reader
      .find(source, query)
      // The view shows why a source cannot be read.
      .catch(() => ({ rows: [], more: false }))
      .then((matches) => wanted && setFound({ ...matches, key, at: 0 }));
    return () => {
      wanted = false;
    };
  }, [reader, key]);

  const match = useMemo(() => {
    const index = found?.rows[found.at];
    return index === undefined ? undefined : { index };
  }, [found]);

  const count = found?.rows.length ?? 0;
  const position = `${formatNumber((found?.at ?? 0) + 1)} of ${formatNumber(count)}${found?.more ? "+" : ""}`;
  return {
    match,
    status: found && (count ? position : "No matches"),
    step: (by: 1 | -1) => found && count && setFound({ ...found, at: (found.at + by + count) % count }),
  };
}
