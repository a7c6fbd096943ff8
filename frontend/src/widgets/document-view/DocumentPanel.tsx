import { ChevronDown, ChevronUp, Copy, Download, ListFilter, Search } from "lucide-react";
import { type ReactNode, type Ref, useImperativeHandle, useRef, useState } from "react";
import { flushSync } from "react-dom";
import type { Source } from "@/api";
import { IconButton, repeatable, useStable } from "@/ui";
import { DocumentView } from "./DocumentView";
import { QueryBar } from "./QueryBar";
import type { DocumentReader } from "./reader";
import { useSearch, useSettled } from "./useSearch";

export interface DocumentPanelHandle {
  find(): void;
  save(): void;
}

interface DocumentPanelProps {
  /** What the tools work on. Without it they are hidden. */
  source?: Source;
  /** What jq reads, where that is not `source`, with a name for the user. */
  filterInput?: { source: Source; name: string };
  reader: DocumentReader;
  /** Offers only search and copy. */
  basic?: boolean;
  /** The left side of the bar. */
  heading?: ReactNode;
  /** Shortcuts to show in the tooltips. Whoever binds them calls the handle. */
  keys?: { find?: string; save?: string };
  /** Lays out what is under the bars. `narrowed` says that the view answers a search or a filter. */
  children?: (view: ReactNode, narrowed: boolean) => ReactNode;
  ref?: Ref<DocumentPanelHandle>;
}

/** A document with search, a jq filter, copy and save. A filter applies to the other three. */
export function DocumentPanel({
  source,
  filterInput,
  reader,
  basic = false,
  heading,
  keys,
  children,
  ref,
}: DocumentPanelProps) {
  // Undefined while the bar is closed.
  const [typedQuery, setQuery] = useState<string>();
  const [typedFilter, setFilter] = useState<string>();
  const queryField = useRef<HTMLInputElement>(null);
  const filterField = useRef<HTMLInputElement>(null);

  const query = useSettled(typedQuery ?? "", 80);
  const filter = useSettled(typedFilter?.trim() ?? "", 250);
  const shown = source && filter ? { ...(filterInput?.source ?? source), filter } : source;
  const [columns, setColumns] = useState<number>();
  const search = useSearch(reader, shown && { ...shown, columns }, query);

  const open = (setText: typeof setQuery, field: typeof queryField) => {
    flushSync(() => setText((text) => text ?? ""));
    field.current?.focus();
    field.current?.select();
  };
  const find = useStable(() => open(setQuery, queryField));
  const openFilter = useStable(() => open(setFilter, filterField));
  const copy = useStable(() => shown && reader.copy(shown));
  const save = useStable(() => shown && reader.save(shown));
  useImperativeHandle(ref, () => ({ find, save }));

  const view = shown && (
    <DocumentView source={shown} reader={reader} query={query} match={search.match} onColumns={setColumns} />
  );
  return (
    <div className="flex h-full min-h-0 flex-col">
      <div className="relative flex h-9 shrink-0 items-center gap-0.5 border-b pr-2 pl-4">
        <div className="min-w-0 flex-1">{heading}</div>
        {shown && (
          <>
            <IconButton icon={Search} label="Search" keys={keys?.find} onClick={find} />
            {!basic && <IconButton icon={ListFilter} label="Filter with jq" onClick={openFilter} />}
            <IconButton icon={Copy} label="Copy" onClick={copy} />
            {!basic && <IconButton icon={Download} label="Save" keys={keys?.save} onClick={save} />}
          </>
        )}
      </div>
      {shown && typedFilter !== undefined && (
        <QueryBar
          ref={filterField}
          icon={ListFilter}
          label="jq filter"
          placeholder={filterInput ? `jq over ${filterInput.name}, such as keys` : "jq, such as keys"}
          value={typedFilter}
          onChange={setFilter}
        />
      )}
      {shown && typedQuery !== undefined && (
        <QueryBar
          ref={queryField}
          icon={Search}
          label="Search"
          placeholder="Search"
          value={typedQuery}
          onChange={setQuery}
          onEnter={(backwards) => search.step(backwards ? -1 : 1)}
        >
          <span aria-live="polite" className="px-1 text-faint text-sm whitespace-nowrap tabular-nums">
            {search.status}
          </span>
          <IconButton
            icon={ChevronUp}
            label="Previous match"
            {...repeatable}
            keys="Shift+Enter"
            onClick={() => search.step(-1)}
          />
          <IconButton
            icon={ChevronDown}
            label="Next match"
            {...repeatable}
            keys="Enter"
            onClick={() => search.step(1)}
          />
        </QueryBar>
      )}
      <div className="min-h-0 flex-1">{children ? children(view, Boolean(query || filter)) : view}</div>
    </div>
  );
}
