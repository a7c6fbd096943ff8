import { ChevronDown, ChevronRight } from "lucide-react";
import { useCallback, useState } from "react";
import { useDiff } from "@/state/diffs";
import { useFollowing } from "@/state/following";
import { cx, formatCount, useSize } from "@/ui";
import { DiffView } from "@/widgets/diff-view/DiffView";

/** How a call that following made differs from the last result. */
export function RerunDiff({ callId }: { callId: number }) {
  const before = useFollowing(({ earlier }) => earlier[callId]);
  return before === undefined ? null : <Differences before={before} after={callId} />;
}

/** In pixels. In a shorter pane the differences start folded, which leaves the result its lines. */
const roomForBoth = 200;

function Differences({ before, after }: { before: number; after: number }) {
  const [measure, pane] = useSize();
  const inPane = useCallback(
    (section: HTMLElement | null) => measure(section?.parentElement ?? null),
    [measure],
  );
  const [chosen, setOpen] = useState<boolean>();
  const open = chosen ?? pane.height >= roomForBoth;
  const { total, readers } = useDiff(before, after);
  if (total === undefined) return null;
  const Chevron = open ? ChevronDown : ChevronRight;
  return (
    <section
      aria-label="Since the last result"
      ref={inPane}
      className={cx(
        "flex max-h-[60%] flex-col overflow-y-auto border-t",
        open && total > 0 ? "min-h-20.25 shrink-1000" : "shrink-0",
        "has-aria-pressed:shrink-0 has-aria-pressed:*:shrink-0",
      )}
    >
      {total === 0 ? (
        <p className="flex h-7 items-center bg-panel px-4 text-muted text-sm">Same as the last result</p>
      ) : (
        <button
          type="button"
          aria-expanded={open}
          onClick={() => setOpen(!open)}
          className="flex h-7 w-full shrink-0 items-center gap-1 border-b bg-panel px-3.5 font-medium text-sm hover:bg-hover"
        >
          <Chevron size={13} aria-hidden className="text-faint" />
          {formatCount(total, "difference")} from the last result
        </button>
      )}
      {open && total > 0 && <DiffView key={after} {...readers} maxRows={5} />}
    </section>
  );
}
