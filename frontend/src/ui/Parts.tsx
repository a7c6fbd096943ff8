import type { ReactNode } from "react";
import { Visible } from "./Visible";

/** A definition laid out word by word. */
export function PartList({ children }: { children: ReactNode }) {
  return <dl className="grid grid-cols-[84px_minmax(0,1fr)] gap-y-1.5 px-1 empty:hidden">{children}</dl>;
}

export function Part({ label, words }: { label: string; words: string[] }) {
  if (words.length === 0) return null;
  return (
    <>
      <dt className="text-faint text-sm leading-5">{label}</dt>
      <dd className="flex flex-wrap gap-1">
        {words.map((word, at) => (
          // biome-ignore lint/suspicious/noArrayIndexKey: a word is nothing but its position
          <code key={at} className="mono rounded bg-selected px-1.5 py-px whitespace-pre-wrap wrap-anywhere">
            <Visible text={word || '""'} />
          </code>
        ))}
      </dd>
    </>
  );
}
