import { ChevronDown, ChevronRight } from "lucide-react";
import { useState } from "react";
import { useDiff } from "@/state/diffs";
import { useFollowing } from "@/state/following";
import { formatCount } from "@/ui";
import { DiffView } from "@/widgets/diff-view/DiffView";

/** How a call that following made differs from the last result. */
export function RerunDiff({ callId }: { callId: number }) {
  const before = useFollowing(({ earlier }) => earlier[callId]);
  return before === undefined ? null : <Differences before={before} after={callId} />;
}

function Differences({ before, after }: { before: number; after: number }) {
  const [open, setOpen] = useState(true);
  const { total, readers } = useDiff(before, after);
  if (total === undefined) return null;
  const Chevron = open ? ChevronDown : ChevronRight;
  return (
    <section aria-label="Since the last result" className="max-h-[60%] shrink-0 overflow-y-auto border-t">
      {total === 0 ? (
        <p className="flex h-7 items-center bg-panel px-4 text-muted text-sm">Same as the last result</p>
      ) : (
        <button
          type="button"
          aria-expanded={open}
          onClick={() => setOpen(!open)}
          className="flex h-7 w-full items-center gap-1 border-b bg-panel px-3.5 font-medium text-sm hover:bg-hover"
        >
          <Chevron size={13} aria-hidden className="text-faint" />
          {formatCount(total, "difference")} from the last result
        </button>
      )}
      {open && total > 0 && <DiffView key={after} {...readers} maxRows={5} />}
    </section>
  );
}
