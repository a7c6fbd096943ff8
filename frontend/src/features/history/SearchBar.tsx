import { ListFilter, Pin, Search } from "lucide-react";
import { useState } from "react";
import { useRecordedServers } from "@/state/servers";
import { IconButton, Input, Options, onEscape, outcomeWord, Select } from "@/ui";
import { type Filters, noFilters, periods, sourceNames } from "./filters";

const outcomes = ["ok", "toolError", "rpcError", "failed", "cancelled", "interrupted", "running", "queued"];

interface SearchBarProps {
  text: string;
  onText: (text: string) => void;
  filters: Filters;
  onFilters: (filters: Filters) => void;
  /** What the pane's tab has settled already. */
  fixed: { server: boolean; name: boolean };
}

export function SearchBar({ text, onText, filters, onFilters, fixed }: SearchBarProps) {
  const [open, setOpen] = useState(false);
  const { pinned } = filters;
  // Closing the filters clears them, so that none is ever at work unseen.
  const toggle = () => {
    setOpen(!open);
    onFilters({ ...noFilters, pinned });
  };

  return (
    <div className="shrink-0 border-b">
      <div className="flex h-9 items-center gap-0.5 px-1.5">
        <label className="flex h-7 min-w-0 flex-1 items-center gap-2 rounded-md px-2 outline-accent -outline-offset-1 focus-within:bg-field focus-within:outline-2">
          <Search size={13} aria-hidden className="shrink-0 text-faint" />
          <input
            aria-label="Search the history"
            placeholder="Search calls"
            spellCheck={false}
            value={text}
            onChange={(event) => onText(event.target.value)}
            onKeyDown={text ? onEscape(() => onText("")) : undefined}
            className="min-w-0 flex-1 outline-none"
          />
        </label>
        <IconButton
          icon={Pin}
          label="Only pinned calls"
          aria-pressed={pinned}
          onClick={() => onFilters({ ...filters, pinned: !pinned })}
        />
        <IconButton icon={ListFilter} label="Narrow the history" aria-pressed={open} onClick={toggle} />
      </div>
      {open && <FilterFields filters={filters} onFilters={onFilters} fixed={fixed} />}
    </div>
  );
}

function FilterFields({ filters, onFilters, fixed }: Omit<SearchBarProps, "text" | "onText">) {
  const servers = useRecordedServers();
  const choice = (key: Exclude<keyof Filters, "pinned">, noun: string, options: [string, string][]) => (
    <Select
      aria-label={`Filter by ${noun}`}
      value={filters[key]}
      onChange={(value) => onFilters({ ...filters, [key]: value })}
    >
      <option value="">Any {noun}</option>
      <Options entries={options} />
    </Select>
  );
  const asIs = (name: string): [string, string] => [name, name];
  return (
    <div className="grid gap-1.5 px-2 pb-2 text-sm @[240px]:grid-cols-2 @[240px]:*:odd:last:col-span-2">
      {choice(
        "outcome",
        "outcome",
        outcomes.map((outcome) => [outcome, outcomeWord(outcome)]),
      )}
      {choice("source", "source", Object.entries(sourceNames))}
      {choice("period", "time", Object.keys(periods).map(asIs))}
      {!fixed.server && choice("server", "server", servers.map(asIs))}
      {!fixed.name && (
        <Input
          aria-label="Filter by tool"
          placeholder="Tool's full name"
          value={filters.name}
          onChange={(name) => onFilters({ ...filters, name })}
        />
      )}
    </div>
  );
}
