import { ChevronDown, ChevronRight, Lock } from "lucide-react";
import { useCallback, useRef, useState } from "react";
import { api, type HiddenPage } from "@/api";
import { pastCalls, useLive } from "@/state/live";
import { markNotSecret } from "@/state/marks";
import { formatCount, formatNumber, toastError, Visible } from "@/ui";
import { PagedRows } from "@/widgets/paged-rows/PagedRows";
import { HiddenRow, ROW_HEIGHT } from "./HiddenRow";

const MOST_ROWS = 6;

function listOf({ names, moreNames }: HiddenPage): string {
  return names.join(", ") + (moreNames > 0 ? ` and ${formatNumber(moreNames)} more` : "");
}

const summaryOf = async (callId: number) => ({ callId, page: await api.Hidden(callId, 0, 0) });

/** What the history masks in a call that has ended. It lies below the result, which so stays put when it arrives. */
export function HiddenValues({ callId }: { callId: number }) {
  const [open, setOpen] = useState(false);
  const toggle = useRef<HTMLButtonElement>(null);
  // The last call's line stays until this one's is known, so that a rerun does not flicker.
  const { data } = useLive(summaryOf, [callId], { ...pastCalls, keepPrevious: true });
  const load = useCallback(
    (from: number, count: number) => api.Hidden(data?.callId ?? 0, from, count),
    [data],
  );
  if (!data?.page.total) return null;

  const { total, notKept } = data.page;
  const names = listOf(data.page);
  const markPlain = (name: string) => {
    // The pressed button goes with its row.
    toggle.current?.focus();
    markNotSecret(data.callId, name).catch(toastError);
  };
  const Chevron = open ? ChevronDown : ChevronRight;
  return (
    <section
      aria-label="Hidden values"
      className="flex max-h-[46%] shrink-0 flex-col border-t bg-panel text-sm"
    >
      <button
        ref={toggle}
        type="button"
        aria-expanded={open}
        onClick={() => setOpen(!open)}
        className="flex h-7 shrink-0 items-center gap-1.5 pr-3.5 pl-4 text-muted -outline-offset-2 hover:bg-hover"
      >
        <Lock size={12} aria-hidden className="shrink-0 text-faint" />
        <span title={names} className="min-w-0 flex-1 truncate text-left">
          Hidden in the history: <Visible text={names} />
        </span>
        <span className="shrink-0 pl-2 text-faint tabular-nums">{formatCount(total, "value")}</span>
        <Chevron size={13} aria-hidden className="shrink-0 text-faint" />
      </button>
      {open && (
        <PagedRows
          key={data.callId}
          role="list"
          aria-label="Values"
          className="-outline-offset-2"
          load={load}
          rowHeight={ROW_HEIGHT}
          maxRows={MOST_ROWS}
          empty="Nothing is hidden."
        >
          {(value) => (
            <HiddenRow
              key={`${value.name} ${value.tag}`}
              callId={data.callId}
              value={value}
              onNotSecret={() => markPlain(value.name)}
            />
          )}
        </PagedRows>
      )}
      {open && notKept > 0 && (
        <p className="shrink-0 pr-4 pb-1.5 pl-8.5 text-faint text-xs">
          Not kept: no keyring or passphrase was at hand when this was recorded. For such a value, “Not a
          secret” helps later calls only.
        </p>
      )}
    </section>
  );
}
