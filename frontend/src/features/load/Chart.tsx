import { type PointerEvent, type ReactNode, useState } from "react";
import { useSize } from "@/ui";
import { formatTick } from "./scales";

interface ChartProps {
  title: string;
  height: number;
  /** What stands beside the title, given where the pointer is across the drawing, if it is over it. */
  caption: (width: number, pointer?: number) => ReactNode;
  children: (width: number, pointer?: number) => ReactNode;
}

const AXIS_HEIGHT = 22;

/** A titled drawing as wide as its pane, with room below for an Axis. */
export function Chart({ title, height, caption, children }: ChartProps) {
  const [ref, { width }] = useSize();
  const [pointer, setPointer] = useState<number>();
  const follow = (event: PointerEvent) =>
    setPointer(event.clientX - event.currentTarget.getBoundingClientRect().left);
  return (
    <figure ref={ref} className="flex flex-col gap-2">
      <figcaption className="flex items-baseline justify-between gap-3">
        <span className="shrink-0 font-medium">{title}</span>
        <span className="truncate text-faint text-sm tabular-nums">{caption(width, pointer)}</span>
      </figcaption>
      <svg
        role="img"
        aria-label={title}
        height={height + AXIS_HEIGHT}
        className="w-full select-none overflow-visible fill-faint text-xs tabular-nums"
        onPointerMove={follow}
        onPointerLeave={() => setPointer(undefined)}
      >
        {width > 0 && children(width, pointer)}
      </svg>
    </figure>
  );
}

export function Axis(props: { ticks: number[]; x: (ms: number) => number; y: number; width: number }) {
  const { ticks, x, y, width } = props;
  const anchor = (at: number) => (at < 20 ? "start" : at > width - 20 ? "end" : "middle");
  return (
    <g transform={`translate(0 ${y + 0.5})`}>
      <line x2={width} className="stroke-line-strong" />
      {ticks.map((tick) => (
        <g key={tick} transform={`translate(${Math.round(x(tick)) + 0.5})`}>
          <line y2={4} className="stroke-line-strong" />
          <text y={17} textAnchor={anchor(x(tick))}>
            {formatTick(tick)}
          </text>
        </g>
      ))}
    </g>
  );
}
