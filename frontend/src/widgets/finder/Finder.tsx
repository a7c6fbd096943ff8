import { Command } from "cmdk";
import { type LucideIcon, Search } from "lucide-react";
import { useState } from "react";
import { flushSync } from "react-dom";
import { Dialog, formatNumber, Kbd, Pictogram, type Picture, Visible } from "@/ui";
import { type Rankable, rank } from "./ranking";

const mostShown = 40;

export interface FinderItem extends Rankable {
  icon: LucideIcon;
  /** A server's own icon for it, looked up only when it is drawn. */
  picture?: () => Picture | undefined;
  label: string;
  name?: string;
  where?: string;
  keys?: string;
  choose: () => void;
}

interface FinderProps {
  title: string;
  placeholder: string;
  items: FinderItem[];
  /** Ids, latest first. */
  recents?: string[];
  onClose: () => void;
}

/** A dialog in which one of many things is chosen by typing. */
export function Finder({ title, placeholder, items, recents = [], onClose }: FinderProps) {
  const [query, setQuery] = useState("");
  const matches = rank(items, query, recents);
  const choose = (item: FinderItem) => {
    // Closed first, or the dialog would take back any focus that the choice moves.
    flushSync(onClose);
    item.choose();
  };

  return (
    <Dialog title={title} bare wide onClose={onClose}>
      <Command label={title} shouldFilter={false} vimBindings={false} loop className="flex min-h-0 flex-col">
        <div className="flex h-12 shrink-0 items-center gap-2.5 border-b px-4">
          <Search size={15} aria-hidden className="text-faint" />
          <Command.Input
            value={query}
            onValueChange={setQuery}
            placeholder={placeholder}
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
              onSelect={() => choose(item)}
              className="flex h-8 cursor-default items-center gap-2.5 rounded-md px-2.5 aria-selected:bg-selected"
            >
              <Pictogram
                picture={item.picture?.()}
                size={14}
                fallback={<item.icon size={14} aria-hidden className="shrink-0 text-faint" />}
              />
              <Visible className="truncate" text={item.label} />
              <Visible className="mono min-w-0 flex-1 truncate text-faint" text={item.name ?? ""} />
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
    </Dialog>
  );
}
