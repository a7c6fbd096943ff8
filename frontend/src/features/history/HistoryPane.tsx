import { History } from "lucide-react";
import { useState } from "react";
import { api } from "@/api";
import { hasUri, kinds, methodOf } from "@/state/kinds";
import { useLayout } from "@/state/layout";
import { useLive } from "@/state/live";
import { useActiveTab } from "@/state/tabs";
import { type MenuItem, Tabs } from "@/ui";
import { useSettled } from "@/widgets/document-view/useSearch";
import { CallList } from "./CallList";
import { Footer } from "./Footer";
import { noFilters } from "./filters";
import type { CallActions } from "./menu";
import { SearchBar } from "./SearchBar";

/** Whether any call was ever made. Asks only while `needed`. */
export function useHasHistory(needed: boolean): boolean {
  const latest = { server: "", method: "", name: "", before: 0, limit: 1 };
  return Boolean(useLive(api.History, needed ? [latest] : null, { topic: "calls" }).data?.length);
}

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
  const tab = active?.kind === "flow" || active?.kind === "chat" ? undefined : active;
  const chosen = useLayout((layout) => layout.historyScope);
  // The choice is kept, but widens while the active tab names nothing or there is no tab.
  const scope = !tab ? "all" : chosen === "tool" && !tab.name ? "server" : chosen;
  const server = scope === "all" ? "" : (tab?.server ?? "");
  const name = scope === "tool" ? (tab?.name ?? "") : "";
  // A tool and a prompt may share a name. A resource is read and subscribed to by one.
  const method = tab && name && !hasUri(tab) ? methodOf(tab) : "";
  const query = {
    ...filters,
    server: server || filters.server,
    name: name || filters.name.trim(),
    method,
    search,
  };

  return (
    <Tabs
      label="History of"
      className="@container relative"
      value={scope}
      onChange={(historyScope) => useLayout.setState({ historyScope })}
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
        narrowed={search !== "" || Object.values(filters).some(Boolean)}
        shownId={tab?.callId}
        callActions={callActions}
      />
      <Footer server={query.server} actions={paneActions} />
    </Tabs>
  );
}
