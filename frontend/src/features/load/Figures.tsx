import type { LoadSummary } from "@/api";
import { Badge, cx, formatCount, formatNumber, OutcomeIcon, Visible } from "@/ui";
import { latencyParts, shareText } from "./scales";

function Figure(props: { label: string; value: string; unit?: string; className?: string }) {
  return (
    <div className="min-w-0">
      <dt className="text-faint text-sm">{props.label}</dt>
      <dd
        className={cx(
          "flex flex-wrap items-baseline gap-x-1 font-medium text-lg tabular-nums",
          props.className,
        )}
      >
        {props.value} <span className="font-normal text-faint text-sm">{props.unit}</span>
      </dd>
    </div>
  );
}

export function Figures({ load }: { load: LoadSummary }) {
  const { calls, failed, throughput, latencyMs } = load;
  return (
    <dl className="grid @sm:grid-cols-4 grid-cols-2 gap-x-4 gap-y-3">
      <Figure
        label="Throughput"
        value={
          throughput < 100
            ? throughput.toFixed(throughput < 10 ? 2 : 1)
            : formatNumber(Math.round(throughput))
        }
        unit="calls/s"
      />
      <Figure label="Calls" value={formatNumber(calls)} />
      <Figure label="Concurrency" value={formatNumber(load.concurrency)} />
      <Figure
        label="Errors"
        value={formatNumber(failed)}
        unit={failed ? shareText(failed, calls) : undefined}
        className={failed ? "text-danger" : undefined}
      />
      {(["p50", "p90", "p99", "max"] as const).map((name) => {
        const [value, unit] = calls ? latencyParts(latencyMs[name]) : ["–"];
        return <Figure key={name} label={name} value={value} unit={unit} />;
      })}
    </dl>
  );
}

export function Causes({ load: { errors, questions } }: { load: LoadSummary }) {
  return (
    <>
      {errors.length > 0 && (
        <section aria-label="Errors by cause">
          <h2 className="pb-1 font-medium">Errors by cause</h2>
          <ul className="divide-y border-y">
            {errors.map(({ outcome, code, message, count, merged }) => (
              <li key={`${outcome} ${code} ${message}`} className="flex items-start gap-2 py-1.5">
                <span className="flex pt-0.5">
                  <OutcomeIcon outcome={outcome} />
                </span>
                {outcome === "rpcError" && <span className="mono text-faint">{code}</span>}
                <Visible className="mono min-w-0 flex-1 wrap-anywhere" text={message || "(no message)"} />
                {merged && (
                  <Badge title="These calls failed with different messages, and are counted together">
                    several messages
                  </Badge>
                )}
                <span className="pl-2 text-muted text-sm tabular-nums">{formatNumber(count)}</span>
              </li>
            ))}
          </ul>
        </section>
      )}
      {questions > 0 && (
        <p className="text-muted">
          The server asked {formatCount(questions, "question")}, which a load test cancels.
        </p>
      )}
    </>
  );
}
