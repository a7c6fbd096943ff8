import type { Frame } from "@/api";
import { useLive } from "@/state/live";
import { cx, formatDuration, formatNumber } from "@/ui";
import { framesOf } from "./Events";

/** More marks than this would only overlap. The last frame is always among them. */
const MOST_MARKS = 300;

async function marksOf(callId: number) {
  const { total, frames } = await framesOf(callId, 0, MOST_MARKS);
  const last = total > frames.length ? (await framesOf(callId, total - 1, 1)).frames : [];
  return { total, frames: [...frames, ...last] };
}

const lanes = [
  { label: "Sent", holds: (frame: Frame) => frame.direction === "out" },
  { label: "Received", holds: (frame: Frame) => frame.direction !== "out" },
];

const marks: Partial<Record<Frame["kind"], string>> = {
  request: "z-10 size-2 bg-accent",
  result: "z-10 size-2 bg-ok",
  error: "z-10 size-2 bg-danger",
  warning: "h-2 w-0.5 bg-warn",
};

/** When each frame of a call came, from its first to its last. */
export function Timeline({ callId }: { callId: number }) {
  const options = { topic: "frames", callId, delayMs: 250 } as const;
  const { total = 0, frames = [] } = useLive(marksOf, [callId], options).data ?? {};
  const times = frames.map((frame) => frame.at);
  const start = Math.min(...times);
  const span = Math.max(0, Math.max(...times) - start);
  return (
    <figure
      aria-label="Timeline"
      className="isolate grid shrink-0 grid-cols-[auto_1fr] items-center gap-x-3.5 border-b py-2 pr-5 pl-4 text-faint text-xs"
    >
      {lanes.map(({ label, holds }) => (
        <div key={label} className="contents">
          {label}
          <div className="relative h-px bg-line">
            {frames.filter(holds).map((frame) => (
              <span
                key={frame.id}
                title={`${frame.kind} ${frame.method} at ${formatDuration(frame.at - start)}`}
                style={{ left: `${span && (100 * (frame.at - start)) / span}%` }}
                className={cx(
                  "-translate-1/2 absolute rounded-full",
                  marks[frame.kind] ?? "h-2 w-0.5 bg-faint",
                )}
              />
            ))}
          </div>
        </div>
      ))}
      <figcaption className="-mx-1 col-start-2 flex justify-between tabular-nums">
        <span>0</span>
        <span>
          {total > frames.length
            ? `The first ${MOST_MARKS} and the last of ${formatNumber(total)}`
            : span >= 10 && formatDuration(span / 2)}
        </span>
        <span>{formatDuration(span)}</span>
      </figcaption>
    </figure>
  );
}
