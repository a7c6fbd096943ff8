import { History } from "lucide-react";
import { useState } from "react";
import { api } from "@/api";
import { hasUri, kinds, methodOf } from "@/state/kinds";
import { type HistoryScope, useLayout } from "@/state/layout";
import { useLive } from "@/state/live";
import { useActiveTab } from "@/state/tabs";
import { type MenuItem, Tabs } from "@/ui";
import { useSettled } from "@/widgets/document-view/useSearch";
import { CallList } from "./CallList";
import { Footer } from "./Footer";
import { noFilters } from "./filters";
import type { CallActions } from "./menu";
import { NoMatch } from "./NoMatch";
import { SearchBar } from "./SearchBar";

/** Whether any call was ever made. Asks only while `needed`. */
export function useHasHistory(needed: boolean): boolean {
  const latest = { server: "", method: "", name: "", before: 0, limit: 1 };
  return Boolean(useLive(api.History, needed ? [latest] : null, { topic: "calls" }).data?.length);
}

const widths: Record<HistoryScope, number> = { tool: 0, server: 1, all: 2 };

interface HistoryPaneProps {
  callActions?: CallActions;
  /** More that can be done with the history as a whole. */
  paneActions?: MenuItem[];
}

export function HistoryPane({ callActions, paneActions = [] }: HistoryPaneProps) {
  const [text, setText] = useState("");
  const [filters, setFilters] = useState(noFilters);
  const search = useSettled(text.trim(), 100);
  const active = useActiveTab();
  const tab = active?.server && active.kind !== "chat" ? active : undefined;
  const chosen = useLayout((layout) => layout.historyScope);
  const narrowed = search !== "" || Object.values(filters).some(Boolean);
  // The choice is kept, but widens while the active tab names nothing or there is no tab.
  const possible = !tab ? "all" : chosen === "tool" && !tab.name ? "server" : chosen;
  // A search stays as wide as it has been, since a click on a hit opens a tab.
  const [widest, setWidest] = useState<HistoryScope>(possible);
  const isSearching = narrowed || text.trim() !== ""; // from the first key, before it has settled
  const scope = isSearching && widths[widest] > widths[possible] ? widest : possible;
  if (scope !== widest) setWidest(scope);
  const choose = (historyScope: HistoryScope) => {
    useLayout.setState({ historyScope });
    setWidest(historyScope);
  };
  const server = scope === "all" ? "" : (tab?.server ?? "");
  const name = scope === "tool" ? (tab?.name ?? "") : "";
  // A tool and a prompt may share a name. A resource is read and subscribed to by one.
  const method = tab && name && !hasUri(tab) ? methodOf(tab) : "";
  const inAll = { ...filters, name: filters.name.trim(), method: "", search };
  const query = { ...inAll, server: server || inAll.server, name: name || inAll.name, method };

  return (
    <Tabs
      label="History of"
      className="@container relative"
      value={scope}
      onChange={choose}
      tabs={[
        { id: "server", label: "Server", disabled: !tab },
        { id: "tool", label: kinds[tab?.name ? tab.kind : "tool"].noun, disabled: !tab?.name },
        { id: "all", label: "All" },
      ]}
      trailing={
        <span className="flex min-w-0 items-center gap-1.5 pr-1 text-faint text-sm">
          <History size={13} aria-hidden className="shrink-0" />
          <span className="@max-[220px]:hidden">History</span>
        </span>
      }
    >
      <SearchBar
        text={text}
        onText={setText}
        filters={filters}
        onFilters={setFilters}
        fixed={{ server: server !== "", name: name !== "" }}
      />
      <CallList
        key={JSON.stringify([server, method, name])}
        query={query}
        noMatch={
          narrowed && <NoMatch inAll={scope === "all" ? undefined : inAll} onShowAll={() => choose("all")} />
        }
        shownId={tab?.callId}
        callActions={callActions}
      />
      <Footer server={query.server} actions={paneActions} />
    </Tabs>
  );
}
