import { History } from "lucide-react";
import { useLayout } from "@/state/layout";
import { useUnsavedServers } from "@/state/servers";
import { openTab, serverPlace, useActiveServerName } from "@/state/tabs";
import { cx } from "@/ui";

function show(name: string) {
  openTab(serverPlace(name), { preview: true });
  useLayout.setState({ history: true, historyScope: "server" });
}

/** The servers that only the history knows: tapped, removed, or never saved. */
export function RecordedServers({ filter }: { filter: string }) {
  const active = useActiveServerName();
  const names = useUnsavedServers().filter((name) =>
    name.toLowerCase().includes(filter.trim().toLowerCase()),
  );
  if (names.length === 0) return null;
  return (
    <section
      aria-label="Recorded servers"
      className="flex max-h-[30%] shrink-0 select-none flex-col border-t"
    >
      <h2 className="flex h-9 shrink-0 items-center px-3.5 font-medium">From history</h2>
      <div className="overflow-y-auto px-1.5 pb-1.5">
        {names.map((name) => (
          <button
            key={name}
            type="button"
            title={name}
            aria-current={name === active || undefined}
            onClick={() => show(name)}
            className={cx(
              "flex h-[26px] w-full items-center gap-2 rounded-md px-2 text-left",
              name === active ? "bg-selected" : "hover:bg-hover",
            )}
          >
            <History size={13} aria-hidden className="shrink-0 text-faint" />
            <span className="truncate">{name}</span>
          </button>
        ))}
      </div>
    </section>
  );
}
