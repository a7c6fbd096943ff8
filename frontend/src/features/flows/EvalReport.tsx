import type { EvalSummary, FlowRun } from "@/api";
import { heldOf } from "@/state/evals";
import { Badge, cx, Dialog, Visible } from "@/ui";
import { Changes, Totals } from "./EvalParts";

const heading = "font-medium text-faint text-sm";

/** Which tools a model mixes up, and how it did against its recorded turns. */
export function EvalReport({
  run,
  summary,
  onClose,
}: {
  run: FlowRun;
  summary: EvalSummary;
  onClose: () => void;
}) {
  return (
    <Dialog widest title="Report of the evals" onClose={onClose}>
      <div className="flex flex-col gap-5 overflow-y-auto px-5 pb-5">
        {run.state === "outdated" && (
          <p className="rounded-md bg-warn-soft px-3 py-2">Outdated. {run.reason}</p>
        )}
        <Totals {...summary} />
        {run.recorded ? (
          <Comparison {...run.recorded} />
        ) : (
          <p className="text-faint text-sm">
            A run that asks a model is also compared with the turns recorded before it.
          </p>
        )}
        <section className="flex flex-col gap-1.5">
          <h3 className={heading}>Which tool was taken first</h3>
          {summary.matrix.length > 0 ? (
            <Matrix cells={summary.matrix} />
          ) : (
            <p className="text-muted">No eval names the tool that it expects first.</p>
          )}
        </section>
      </div>
    </Dialog>
  );
}

function Comparison({ worse, better, same, changes }: NonNullable<FlowRun["recorded"]>) {
  return (
    <div className="grid grid-cols-2 gap-6">
      <section aria-label="Against the recorded turns" className="flex min-w-0 flex-col gap-2">
        <h3 className={heading}>
          Against the recorded turns: {worse.length} worse, {better.length} better, {same} the same
        </h3>
        {[...worse, ...better].map((shift, at) => (
          <div key={`${shift.id} ${shift.prompt}`} className="flex flex-col gap-0.5">
            <p className="flex items-center gap-2">
              <Badge tone={at < worse.length ? "danger" : "ok"}>
                {at < worse.length ? "worse" : "better"}
              </Badge>
              <Visible title={shift.id} className="mono min-w-0 flex-1 truncate" text={shift.id} />
              <span className="shrink-0 text-muted text-sm tabular-nums">
                {shift.before.held} of {shift.before.ran} → {heldOf(shift.after)}
              </span>
            </p>
            <Visible as="p" className="line-clamp-2 text-muted wrap-anywhere" text={shift.prompt} />
            <Changes changes={shift.changes ?? []} />
          </div>
        ))}
        {worse.length + better.length > 0 && (
          <p className="text-faint text-sm">After few trials, a difference may be chance.</p>
        )}
      </section>
      <section aria-label="Definitions that changed" className="flex min-w-0 flex-col gap-2">
        <h3 className={heading}>Definitions that changed</h3>
        {changes.length > 0 ? <Changes changes={changes} /> : <p className="text-muted">None.</p>}
      </section>
    </div>
  );
}

const nameOf = (tool: string) => tool || "no tool";

/** A row for each expected tool. Only tools that were taken by mistake get a column, so that many tools still fit. */
function Matrix({ cells }: { cells: EvalSummary["matrix"] }) {
  const rows = [...new Set(cells.map(({ expected }) => expected))];
  const mistaken = [
    ...new Set(cells.filter(({ expected, taken }) => expected !== taken).map(({ taken }) => taken)),
  ];
  const count = (expected: string, taken: string) =>
    cells.find((cell) => cell.expected === expected && cell.taken === taken)?.count;
  const cell = "h-7 max-w-56 truncate border px-3";
  return (
    <div className="overflow-x-auto">
      <table aria-label="Tools taken" className="text-center tabular-nums">
        <thead className="bg-panel text-muted text-sm">
          <tr>
            <th className={cx(cell, "text-left font-medium")}>Expected</th>
            <th className={cx(cell, "font-medium")}>Took it</th>
            {mistaken.map((taken) => (
              <th key={taken} title={taken} className={cx(cell, "font-medium")}>
                Took <Visible className={cx(taken && "mono")} text={nameOf(taken)} />
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((expected) => (
            <tr key={expected}>
              <th
                scope="row"
                title={expected}
                className={cx(cell, "text-left font-normal", expected && "mono")}
              >
                <Visible text={nameOf(expected)} />
              </th>
              <td className={cx(cell, count(expected, expected) ? "bg-ok-soft text-ok" : "text-faint")}>
                {count(expected, expected) ?? 0}
              </td>
              {mistaken.map((taken) => {
                const times = taken === expected ? undefined : count(expected, taken);
                return (
                  <td key={taken} className={cx(cell, times && "bg-danger-soft text-danger")}>
                    {times}
                  </td>
                );
              })}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
