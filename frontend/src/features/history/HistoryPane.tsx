import { History } from "lucide-react";
import { api } from "@/api";
import { useLayout } from "@/state/layout";
import { useLive } from "@/state/live";
import { useActiveTab } from "@/state/tabs";
import { Tabs } from "@/ui";
import { CallList } from "./CallList";

/** Whether any call was ever made. Asks only while `needed`. */
export function useHasHistory(needed: boolean): boolean {
  const latest = () => api.History({ server: "", method: "", name: "", before: 0, limit: 1 });
  return Boolean(useLive(needed ? ["latest call"] : null, latest, { topic: "calls" }).data?.length);
}

export function HistoryPane() {
  const tab = useActiveTab();
  const chosen = useLayout((layout) => layout.historyScope);
  // The choice is kept, but widens while the active tab has no tool or there is no tab.
  const scope = !tab ? "all" : chosen === "tool" && !tab.name ? "server" : chosen;
  const server = scope === "all" ? "" : (tab?.server ?? "");
  const name = scope === "tool" ? (tab?.name ?? "") : "";

  return (
    <Tabs
      label="History of"
      className="@container"
      value={scope}
      onChange={(historyScope) => useLayout.setState({ historyScope })}
      tabs={[
        { id: "server", label: "Server", disabled: !tab },
        { id: "tool", label: "Tool", disabled: !tab?.name },
        { id: "all", label: "All" },
      ]}
      trailing={
        <span className="flex min-w-0 items-center gap-1.5 pr-1 text-faint text-sm">
          <History size={13} aria-hidden className="shrink-0" />
          <span className="@max-[220px]:hidden">History</span>
        </span>
      }
    >
      <CallList key={JSON.stringify([server, name])} server={server} name={name} shownId={tab?.callId} />
    </Tabs>
  );
}
