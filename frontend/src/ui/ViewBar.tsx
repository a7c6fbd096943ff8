import type { ReactNode } from "react";

/** The top line of a view whose title is said elsewhere: what it holds, and then its controls. */
export function ViewBar({ summary, children }: { summary: ReactNode; children?: ReactNode }) {
  return (
    <header className="relative flex h-10 shrink-0 items-center gap-2 border-b px-4">
      <p className="min-w-0 flex-1 truncate text-muted text-sm">{summary}</p>
      {children}
    </header>
  );
}
