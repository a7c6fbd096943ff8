import { Ellipsis, Trash2 } from "lucide-react";
import { useState } from "react";
import { api } from "@/api";
import { useLive } from "@/state/live";
import { useServer } from "@/state/servers";
import { Badge, formatSize, IconButton, Menu, type MenuItem } from "@/ui";
import { PruneDialog } from "./PruneDialog";

/** The store's size, and what can be done with the history as a whole. */
export function Footer({ server, actions }: { server: string; actions: MenuItem[] }) {
  const [pruning, setPruning] = useState(false);
  const size = useLive(api.HistorySize, [], { topic: "calls", delayMs: 1000 }).data;
  const unrecorded = useServer(server)?.definition.noHistory;
  const prune: MenuItem = {
    label: "Prune…",
    icon: Trash2,
    divided: actions.length > 0,
    onSelect: () => setPruning(true),
  };
  return (
    <div className="flex h-9 shrink-0 items-center gap-2 border-t pr-1.5 pl-3.5">
      <span className="min-w-0 flex-1 truncate text-faint text-xs tabular-nums">
        {size !== undefined && `${formatSize(size)} on disk`}
      </span>
      {unrecorded && (
        <Badge title={`Recording is turned off in the settings of ${server}`}>Not recording</Badge>
      )}
      <Menu items={[...actions, prune]}>
        <IconButton icon={Ellipsis} label="History actions" />
      </Menu>
      {pruning && <PruneDialog initialServer={server} onClose={() => setPruning(false)} />}
    </div>
  );
}
