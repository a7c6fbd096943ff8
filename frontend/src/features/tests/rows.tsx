import { ChevronRight, Circle } from "lucide-react";
import { createContext, type ReactNode, use } from "react";
import type { FlowRun } from "@/api";
import { cx, formatDuration, repeatable, Visible } from "@/ui";
import { RunState } from "@/widgets/run-state";

/** During a run, a test with no result is waiting for its turn. */
export const IsRunning = createContext(false);

export function Group({ title, aside, children }: { title: string; aside?: ReactNode; children: ReactNode }) {
  return (
    <section aria-label={title}>
      <h2 className="flex items-center gap-2.5 px-2 pt-4 pb-1 font-medium">
        {title} {aside}
      </h2>
      <ul>{children}</ul>
    </section>
  );
}

const indents = ["pl-2", "pl-7.5", "pl-13"];

interface RowProps {
  state: FlowRun["state"];
  name: string;
  /** A word before the name, such as "Check". */
  kind?: string;
  /** A few words on how it went. An outdated row has its reason here. */
  about?: string;
  ms?: number;
  depth?: 0 | 1 | 2;
  /** Where a click leads, as a tooltip. */
  title: string;
  onOpen: () => void;
  /** For a row with rows below it. */
  fold?: { open: boolean; toggle: () => void };
}

/** One test, step or case. */
export function Row({ state, name, kind, about, ms = 0, depth = 0, title, onOpen, fold }: RowProps) {
  const notRun = !use(IsRunning) && state === "pending";
  const ended = state === "passed" || state === "failed";
  return (
    <div className="flex h-7 items-center rounded-md hover:bg-hover">
      <button
        type="button"
        title={title}
        onClick={onOpen}
        className={cx("flex h-full min-w-0 flex-1 items-center gap-2 rounded-md text-left", indents[depth])}
      >
        {notRun ? (
          <Circle size={14} role="img" aria-label="Not run" className="shrink-0 p-0.5 text-faint" />
        ) : (
          <RunState run={{ state, ms: 0 }} />
        )}
        <span className={cx("max-w-3/5 shrink-0 truncate", depth > 0 && "mono text-muted")}>
          {kind && <span className="text-muted">{kind} </span>}
          <Visible className={cx(depth === 0 && "font-medium")} text={name} />
        </span>
        <Visible title={about} className="min-w-0 flex-1 truncate text-faint text-sm" text={about ?? ""} />
        {ended && ms > 0 && (
          <span className="shrink-0 text-faint text-sm tabular-nums">{formatDuration(ms)}</span>
        )}
      </button>
      {fold ? (
        <button
          type="button"
          {...repeatable}
          aria-label={`Details of ${name}`}
          aria-expanded={fold.open}
          onClick={fold.toggle}
          className="flex size-7 shrink-0 items-center justify-center rounded-md text-faint hover:text-ink"
        >
          <ChevronRight size={13} aria-hidden className={cx(fold.open && "rotate-90")} />
        </button>
      ) : (
        <span className="w-7 shrink-0" />
      )}
    </div>
  );
}

/** What a row has to say at length, in line with its name. */
export function Details({ depth = 0, children }: { depth?: 0 | 1 | 2; children: ReactNode }) {
  return (
    <div className={cx("flex flex-col gap-2 pt-0.5 pr-7 pb-2", ["pl-7.5", "pl-13", "pl-18.5"][depth])}>
      {children}
    </div>
  );
}
