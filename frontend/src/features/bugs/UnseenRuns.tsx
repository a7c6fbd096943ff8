import { Bug, Square } from "lucide-react";
import { bugsPlace, cancelFuzz, useFuzzRun } from "@/state/fuzz";
import { holdsBugs, openTab, useTabs } from "@/state/tabs";
import { Button } from "@/ui";

/** The runs that go on behind another tab or view, each with its Cancel. */
export function UnseenRuns() {
  const { tabs, activeId } = useTabs();
  return tabs
    .filter((tab) => holdsBugs(tab) && (tab.id !== activeId || tab.kind !== "bugs"))
    .map(({ id, server }) => <UnseenRun key={id} server={server} />);
}

function UnseenRun({ server }: { server: string }) {
  if (useFuzzRun(server).data?.state !== "running") return null;
  return (
    <span className="flex min-w-0 items-center rounded bg-accent-soft">
      <button
        type="button"
        onClick={() => openTab(bugsPlace(server))}
        className="flex h-5 min-w-0 items-center gap-1.5 px-2 font-medium text-accent"
      >
        <Bug size={13} aria-hidden className="shrink-0" />
        <span className="max-w-56 truncate">Finding bugs in {server}</span>
      </button>
      <Button variant="ghost" size="sm" icon={Square} onClick={() => cancelFuzz(server)}>
        Cancel run
      </Button>
    </span>
  );
}
