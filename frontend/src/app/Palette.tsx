import { Command } from "cmdk";
import { Search } from "lucide-react";
import { useState } from "react";
import { flushSync } from "react-dom";
import { actions, useAction } from "@/state/actions";
import { useLayout } from "@/state/layout";
import { useTabs } from "@/state/tabs";
import { Dialog, formatNumber, Kbd } from "@/ui";
import { rank } from "./ranking";
import { type PaletteItem, usePaletteItems } from "./usePaletteItems";

const mostShown = 40;

export function Palette() {
  const [open, setOpen] = useState(false);
  useAction("palette", () => setOpen(true));
  if (!open) return null;
  return (
    <Dialog title={actions.palette.title} bare wide onClose={() => setOpen(false)}>
      <Finder
        onChoose={(item) => {
          // Closed first, or the dialog would take back any focus that the choice moves.
          flushSync(() => setOpen(false));
          item.choose();
        }}
      />
    </Dialog>
  );
}

function Finder({ onChoose }: { onChoose: (item: PaletteItem) => void }) {
  const [query, setQuery] = useState("");
  const activeId = useTabs((state) => state.activeId);
  const recents = useLayout((layout) => layout.recents).filter((id) => id !== activeId);
  const matches = rank(usePaletteItems(), query, recents);

  return (
    <Command
      label={actions.palette.title}
      shouldFilter={false}
      vimBindings={false}
      loop
      className="flex min-h-0 flex-col"
    >
      <div className="flex h-12 shrink-0 items-center gap-2.5 border-b px-4">
        <Search size={15} aria-hidden className="text-faint" />
        <Command.Input
          value={query}
          onValueChange={setQuery}
          placeholder="Search tools, resources, prompts, servers and actions"
          className="h-full flex-1 text-lg outline-none"
        />
      </div>
      <Command.List className="max-h-100 scroll-py-1.5 overflow-y-auto p-1.5">
        <Command.Empty className="py-8 text-center text-faint">
          Nothing matches. Try fewer letters.
        </Command.Empty>
        {matches.slice(0, mostShown).map((item) => (
          <Command.Item
            key={item.id}
            value={encodeURIComponent(item.id)}
            onSelect={() => onChoose(item)}
            className="flex h-8 cursor-default items-center gap-2.5 rounded-md px-2.5 aria-selected:bg-selected"
          >
            <item.icon size={14} aria-hidden className="shrink-0 text-faint" />
            <span className="truncate">{item.label}</span>
            <span className="mono min-w-0 flex-1 truncate text-faint">{item.name}</span>
            {!query && recents.includes(item.id) && (
              <span className="text-faint text-sm">Recent{item.where && " ·"}</span>
            )}
            {item.where && <span className="max-w-40 truncate text-faint text-sm">{item.where}</span>}
            {item.keys && <Kbd keys={item.keys} />}
          </Command.Item>
        ))}
      </Command.List>
      {matches.length > mostShown && (
        <p className="shrink-0 border-t px-4 py-1.5 text-faint text-sm">
          {formatNumber(matches.length - mostShown)} more. Keep typing to narrow them down.
        </p>
      )}
    </Command>
  );
}
