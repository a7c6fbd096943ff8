import type { LoadReport } from "@/api";
import { formatCount } from "@/ui";
import { Axis, Chart } from "./Chart";
import { formatLatency, logTicks, spreadOut } from "./scales";

const HEIGHT = 132;
const TOP = 22;
const marked = ["p50", "p90", "p99"] as const;

/** How many calls took how long, on a logarithmic axis so that the tail shows beside the bulk. */
export function Distribution({ report: { load, plot } }: { report: LoadReport }) {
  const { latencyMs } = load;
  const bins = plot.histogram;
  // A run with little spread gets margins, or its few bars would be slabs.
  const margin = Math.max(1, Math.sqrt((1.3 * latencyMs.min) / latencyMs.max));
  const [from, to] = [latencyMs.min / margin, latencyMs.max * margin];
  const scale = (width: number) => (ms: number) => (width * Math.log(ms / from)) / Math.log(to / from);
  const binAt = (width: number, pointer = -1) =>
    bins.find((bin) => scale(width)(bin.fromMs) <= pointer && pointer < scale(width)(bin.toMs));
  const tallest = Math.max(...bins.map((bin) => bin.count));

  const caption = (width: number, pointer?: number) => {
    const bin = binAt(width, pointer);
    return bin
      ? `${formatCount(bin.count, "call")} took ${formatLatency(bin.fromMs)} to ${formatLatency(bin.toMs)}`
      : `min ${formatLatency(latencyMs.min)} · mean ${formatLatency(latencyMs.mean)}`;
  };
  return (
    <Chart title="Latency distribution" height={HEIGHT} caption={caption}>
      {(width, pointer) => {
        const x = scale(width);
        const pointed = binAt(width, pointer);
        const marks = marked.map((name) => Math.round(x(latencyMs[name])) + 0.5);
        const labels = spreadOut(marks, 28, 11, width - 11);
        return (
          <>
            {bins.map((bin) => {
              const height = bin.count && Math.max(2, ((HEIGHT - TOP - 4) * bin.count) / tallest);
              const inTail = bin.fromMs > latencyMs.p99;
              return (
                <rect
                  key={bin.fromMs}
                  x={x(bin.fromMs) + 1}
                  y={HEIGHT - height}
                  width={Math.max(3, x(bin.toMs) - x(bin.fromMs) - 2)}
                  height={height}
                  rx={1.5}
                  className={bin === pointed ? "fill-accent" : inTail ? "fill-accent/40" : "fill-accent/70"}
                />
              );
            })}
            {marked.map((name, i) => (
              <g key={name}>
                <path
                  d={`M${labels[i]} 14L${marks[i]} ${TOP}V${HEIGHT}`}
                  strokeDasharray="2 3"
                  className="fill-none stroke-muted"
                />
                <text x={labels[i]} y={9} textAnchor="middle" className="fill-muted">
                  {name}
                </text>
              </g>
            ))}
            <Axis ticks={logTicks(from, to, Math.max(3, width / 64))} x={x} y={HEIGHT} width={width} />
          </>
        );
      }}
    </Chart>
  );
}
