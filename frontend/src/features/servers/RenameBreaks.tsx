import { api } from "@/api";
import { useLive } from "@/state/live";
import { formatCount } from "@/ui";

/** Warns of the flows that know a server by the name that it is about to lose. */
export function RenameBreaks({ server }: { server: string }) {
  const flows = useLive(api.FlowsNaming, [server], { topic: "flows" }).data;
  if (!flows) return null;
  return (
    <p role="status" className="shrink-0 bg-warn-soft px-5 py-2 text-warn wrap-anywhere">
      The old name, {server}, is used by {formatCount(flows, "flow")} in your flows folder. Change it there
      too, or {flows === 1 ? "that flow" : "those flows"} will not run.
    </p>
  );
}
