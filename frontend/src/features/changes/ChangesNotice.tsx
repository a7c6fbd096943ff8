import { GitCompareArrows, X } from "lucide-react";
import { openTab } from "@/state/tabs";
import { cx, formatCount, formatNumber, IconButton } from "@/ui";
import { countOf, dismiss, useChanges } from "./useChanges";

/** One line that says that a server's definitions have changed; nothing when they have not. */
export function ChangesNotice({ server, className }: { server: string; className?: string }) {
  const { data: changes } = useChanges(server, 0);
  if (!changes || countOf(changes) === 0) return null;
  const [gravest, ...rest] = [
    changes.breaking && `${formatNumber(changes.breaking)} breaking`,
    changes.descriptions && formatCount(changes.descriptions, "description"),
    changes.compatible && `${formatNumber(changes.compatible)} compatible`,
  ].filter(Boolean);
  const tone = changes.breaking ? "text-danger" : changes.descriptions ? "text-warn" : "text-muted";
  return (
    <aside
      aria-label="Changed definitions"
      className={cx("flex h-8 shrink-0 items-center gap-2 border-b bg-panel pr-3 pl-4 text-sm", className)}
    >
      <GitCompareArrows size={14} aria-hidden className={cx("shrink-0", tone)} />
      <span className="truncate text-muted">
        Definitions changed: <span className={cx("font-medium", tone)}>{gravest}</span>
        {rest.map((part) => `, ${part}`)} ·
      </span>
      <button
        type="button"
        className="-ml-1 shrink-0 rounded text-accent hover:underline"
        onClick={() => openTab({ kind: "changes", server, name: "" })}
      >
        Show
      </button>
      <IconButton icon={X} label="Dismiss the changes" className="ml-auto" onClick={() => dismiss(server)} />
    </aside>
  );
}
