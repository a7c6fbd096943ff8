import { Plus, Search } from "lucide-react";
import { type KeyboardEvent, useMemo, useRef, useState } from "react";
import { actionProps, actions, useAction } from "@/state/actions";
import { useLayout } from "@/state/layout";
import { useProject } from "@/state/project";
import { useCatalogs, useServers } from "@/state/servers";
import { openTab } from "@/state/tabs";
import { EmptyState, IconButton, Kbd } from "@/ui";
import { Dragged } from "./Dragged";
import { RecordedServers } from "./RecordedServers";
import { treeRows } from "./rows";
import { Tree, type TreeHandle } from "./Tree";

export function Sidebar() {
  const [filter, setFilter] = useState("");
  const servers = useServers();
  const catalogs = useCatalogs();
  const folded = useLayout((layout) => layout.folded);
  const project = useProject()?.name;
  const isSound = useProject()?.problems.length === 0;
  const rows = useMemo(
    () => treeRows(servers, catalogs, filter, folded, project),
    [servers, catalogs, filter, folded, project],
  );
  // A filter would hide the server that has just been added.
  const [known, setKnown] = useState(servers.length);
  if (known !== servers.length) {
    setKnown(servers.length);
    setFilter("");
  }
  const input = useRef<HTMLInputElement>(null);
  const tree = useRef<TreeHandle>(null);

  const focusFilter = () => {
    input.current?.focus();
    input.current?.select();
  };
  useAction("filter", focusFilter);

  const onKeyDown = (event: KeyboardEvent) => {
    const first = filter
      ? Math.max(
          0,
          rows.findIndex((row) => row.entry),
        )
      : 0;
    const place = rows[first]?.place;
    if (event.key === "ArrowDown") tree.current?.focusRow(first);
    else if (event.key === "Enter" && filter && place && !event.ctrlKey && !event.metaKey)
      openTab(place, { preview: true, focus: true });
    else if (event.key === "Escape" && filter) setFilter("");
    else return;
    event.preventDefault();
  };

  return (
    <div className="flex min-h-0 flex-1 flex-col">
      <div className="flex h-9 shrink-0 items-center gap-1 border-b px-1.5">
        <label className="group flex h-7 min-w-0 flex-1 items-center gap-2 rounded-md pr-1 pl-2 outline-accent -outline-offset-1 focus-within:bg-field focus-within:outline-2">
          <Search size={13} aria-hidden className="shrink-0 text-faint" />
          <input
            ref={input}
            aria-label={actions.filter.title}
            placeholder="Filter"
            spellCheck={false}
            value={filter}
            onChange={(event) => setFilter(event.target.value)}
            onKeyDown={onKeyDown}
            className="min-w-0 flex-1 outline-none"
          />
          <span className="flex group-focus-within:hidden">
            <Kbd keys={actions.filter.keys ?? ""} />
          </span>
        </label>
        <IconButton icon={Plus} {...actionProps("addServer")} />
      </div>
      <Dragged />
      {servers.length === 0 ? (
        <EmptyState>
          {isSound ? "The project has no servers, and none are saved." : "No servers are saved."}
        </EmptyState>
      ) : rows.length > 0 ? (
        <Tree ref={tree} rows={rows} filter={filter} />
      ) : (
        <EmptyState keys="Escape">Nothing matches. Clear the filter to see everything.</EmptyState>
      )}
      <RecordedServers filter={filter} />
    </div>
  );
}
