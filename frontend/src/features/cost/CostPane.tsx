import { Gauge } from "lucide-react";
import { api } from "@/api";
import { actions } from "@/state/actions";
import { useLive } from "@/state/live";
import { useServer, useToolsCaveats } from "@/state/servers";
import { cx, EmptyState, formatCount, formatNumber } from "@/ui";
import { CostBars, fills } from "./CostBars";

const legend = [
  ["Name", fills.name],
  ["Description", fills.description],
  ["Input schema", fills.schema],
];

/** An estimate of the context that a server's tools take before a word is said. */
export function CostPane({ server }: { server: string }) {
  const view = useServer(server);
  const { data: cost, error } = useLive(api.Cost, [server], {
    revision: view?.catalogRevision,
    keepPrevious: true,
  });
  const connected = view?.status === "connected";
  const { afterCount, whyNone } = useToolsCaveats(server);
  return (
    <section aria-label="Token cost" className="flex min-h-0 flex-1 flex-col">
      {!cost && <EmptyState>{error?.message ?? "Counting…"}</EmptyState>}
      {cost?.tools.length === 0 && (
        <EmptyState icon={Gauge} keys={connected ? undefined : actions.connect.keys}>
          {connected
            ? (whyNone ?? "This server lists no tools for a model.")
            : "Connect to estimate the context that its tools take."}
        </EmptyState>
      )}
      {cost && cost.tools.length > 0 && (
        <>
          <div className="flex shrink-0 flex-wrap items-end justify-between gap-x-6 gap-y-2 border-b px-4 py-3">
            <div>
              <p className="text-muted">
                <span className="mr-1 font-semibold text-ink text-xl tabular-nums">
                  {formatNumber(cost.total)}
                </span>{" "}
                tokens, estimated, for {formatCount(cost.tools.length, "tool") + afterCount}
              </p>
              <p className="text-faint text-sm">
                Counted with {cost.tokenizer}. Each model and host counts a little differently.
                {cost.appOnly ? ` Left out: ${formatCount(cost.appOnly, "tool")} that only an app sees.` : ""}
              </p>
            </div>
            <ul className="flex gap-4 text-faint text-sm">
              {legend.map(([part, fill]) => (
                <li key={part} className="flex items-center gap-1.5">
                  <span className={cx("size-2 rounded-xs", fill)} />
                  {part}
                </li>
              ))}
            </ul>
          </div>
          <CostBars server={server} tools={cost.tools} total={cost.total} />
        </>
      )}
    </section>
  );
}
