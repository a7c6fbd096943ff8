import type { LoadMoment, LoadReport } from "@/api";
import { formatCount, formatNumber } from "@/ui";
import { Axis, Chart } from "./Chart";
import { formatLatency, formatTick, linearTicks, roundUp } from "./scales";

const HEIGHT = 112;
const TOP = 6;
const GUTTER = 48;

function Key({ name, swatch }: { name: string; swatch: string }) {
  return (
    <span className="ml-3">
      <span className={`mr-1.5 inline-block h-0.5 w-2.5 rounded-full align-middle ${swatch}`} />
      {name}
    </span>
  );
}

/** Latency as the run went on, which shows a warm-up, a pause or a leak. */
export function OverTime({ report: { load, plot } }: { report: LoadReport }) {
  const moments = plot.timeline;
  const highest = Math.max(...moments.map((moment) => moment.p99));
  const step = roundUp(highest / 4);
  const ceiling = step * Math.ceil(highest / step);
  const y = (ms: number) => HEIGHT - ((HEIGHT - TOP) * ms) / ceiling;
  const scale = (width: number) => (ms: number) => ((width - GUTTER) * ms) / load.durationMs;
  const momentAt = (width: number, pointer?: number) => {
    if (pointer === undefined) return undefined;
    const distance = (moment: LoadMoment) => Math.abs(scale(width)(moment.atMs) - pointer);
    return moments.reduce((nearest, moment) => (distance(moment) < distance(nearest) ? moment : nearest));
  };

  const caption = (width: number, pointer?: number) => {
    const moment = momentAt(width, pointer);
    if (moment) {
      const failed = moment.failed ? `, ${formatNumber(moment.failed)} failed` : "";
      return `p50 ${formatLatency(moment.p50)} · p99 ${formatLatency(moment.p99)} · ${formatCount(moment.calls, "call")}${failed}`;
    }
    return (
      <>
        <Key name="p50" swatch="bg-accent" />
        <Key name="p99" swatch="bg-accent/50" />
        {load.failed > 0 && <Key name="errors" swatch="bg-danger" />}
      </>
    );
  };
  return (
    <Chart title="Latency over time" height={HEIGHT} caption={caption}>
      {(width, pointer) => {
        const x = scale(width);
        const right = width - GUTTER;
        const pointed = momentAt(width, pointer);
        const points = (name: "p50" | "p99") => moments.map((at) => `${x(at.atMs)},${y(at[name])}`);
        return (
          <>
            {linearTicks(step, ceiling + step / 2, ceiling / step).map((level) => (
              <g key={level} transform={`translate(0 ${Math.round(y(level)) + 0.5})`}>
                <line x2={right} className="stroke-line" />
                <text x={width} y={3.5} textAnchor="end">
                  {formatTick(level)}
                </text>
              </g>
            ))}
            <polygon
              points={[...points("p99"), ...points("p50").reverse()].join(" ")}
              className="fill-accent/10"
            />
            <g strokeWidth={1.5} strokeLinejoin="round" strokeLinecap="round" className="fill-none">
              <polyline points={points("p99").join(" ")} className="stroke-accent/50" />
              <polyline points={points("p50").join(" ")} className="stroke-accent" />
            </g>
            <Axis
              ticks={linearTicks(0, load.durationMs, Math.max(2, right / 80))}
              x={x}
              y={HEIGHT}
              width={right}
            />
            {moments.map(
              ({ atMs, failed }) =>
                failed > 0 && (
                  <rect
                    key={atMs}
                    x={x(atMs) - 2}
                    y={HEIGHT - 1}
                    width={4}
                    height={3}
                    rx={1}
                    className="fill-danger"
                  />
                ),
            )}
            {pointed && (
              <g transform={`translate(${x(pointed.atMs)})`} className="fill-accent">
                <line y1={TOP} y2={HEIGHT} className="stroke-line-strong" />
                <circle cy={y(pointed.p50)} r={3} />
                <circle cy={y(pointed.p99)} r={3} />
              </g>
            )}
          </>
        );
      }}
    </Chart>
  );
}
