import { X } from "lucide-react";
import { useAction } from "@/state/actions";
import { saveCalls } from "@/state/saved";
import { Button, formatNumber, IconButton } from "@/ui";

export function SelectionBar({ ids, onClear }: { ids: number[]; onClear: () => void }) {
  const save = () => saveCalls(ids, onClear);
  useAction("saveRequest", save);
  return (
    <div className="flex h-9 shrink-0 items-center gap-1 border-t pr-1.5 pl-3.5">
      <span aria-live="polite" className="min-w-0 flex-1 truncate text-muted text-sm">
        {formatNumber(ids.length)} selected
      </span>
      <Button size="sm" onClick={save}>
        Save to a flow
      </Button>
      <IconButton icon={X} label="Clear the selection" keys="Escape" onClick={onClear} />
    </div>
  );
}
