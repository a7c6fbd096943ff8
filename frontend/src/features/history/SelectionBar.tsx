import { Ellipsis, X } from "lucide-react";
import { useAction } from "@/state/actions";
import { saveCalls } from "@/state/saved";
import { Button, formatNumber, IconButton, Menu, type MenuItem } from "@/ui";

interface SelectionBarProps {
  ids: number[];
  menu: MenuItem[];
  onClear: () => void;
}

/** Lies over the bar of the pane, so that no row moves while calls are being chosen. */
export function SelectionBar({ ids, menu, onClear }: SelectionBarProps) {
  const save = () => saveCalls(ids, onClear);
  useAction("saveRequest", save);
  return (
    <div className="absolute inset-x-0 top-0 flex h-9 items-center gap-0.5 border-b bg-panel pr-1.5 pl-3.5">
      <span aria-live="polite" className="min-w-0 flex-1 truncate text-muted text-sm">
        {formatNumber(ids.length)} selected
      </span>
      <Button size="sm" onClick={save}>
        Save as test
      </Button>
      <Menu items={menu}>
        <IconButton icon={Ellipsis} label="Selection actions" />
      </Menu>
      <IconButton icon={X} label="Clear the selection" keys="Escape" onClick={onClear} />
    </div>
  );
}
