import { memo } from "react";
import type { Frame } from "@/api";
import { cx, formatDuration, formatSize, formatTime, Visible } from "@/ui";

/** Summaries longer than this get a tooltip. On short ones it would only cover the next row. */
const LIKELY_CUT = 32;

const grave = new Set(["error", "critical", "alert", "emergency"]);

/** A log message goes by its level, and other notifications by the part of their name that differs. */
export function labelOf({ kind, method, level }: Frame): string {
  if (level) return level;
  return kind === "request" || kind === "notification" ? method.replace(/^notifications\//, "") : kind;
}

function toneOf({ kind, level, summary }: Frame): string {
  if (kind === "http" && /^HTTP\S+ [45]/.test(summary)) return "text-warn";
  if (kind === "error" || grave.has(level)) return "text-danger";
  if (kind === "stray" || kind === "warning" || level === "warning") return "text-warn";
  return kind === "request" || kind === "result" ? "text-ink" : "text-faint";
}

const directions: Record<string, { arrow: string; word: string; tone: string }> = {
  out: { arrow: "→", word: "Sent", tone: "text-accent" },
  in: { arrow: "←", word: "Received", tone: "text-faint" },
};

export const isReply = ({ kind }: Frame) => kind === "result" || kind === "error";

/** Whether the frame is JSON-RPC, and not a line of text. */
export const isMessage = (frame: Frame) =>
  isReply(frame) || frame.kind === "request" || frame.kind === "notification";

interface FrameRowProps {
  height: number;
  /** In columns, with each reply's method, for a log that mixes many exchanges. */
  columns: boolean;
  frame: Frame;
  position: number;
  open: boolean;
  onOpen: (position: number) => void;
}

export const FrameRow = memo(function FrameRow({
  height,
  columns,
  frame,
  position,
  open,
  onOpen,
}: FrameRowProps) {
  const message = isMessage(frame);
  const direction = directions[frame.direction];
  return (
    <button
      type="button"
      tabIndex={-1}
      aria-expanded={open}
      title={frame.summary.length > LIKELY_CUT ? frame.summary : undefined}
      className={cx(
        "flex w-full items-center gap-2 px-4 text-left whitespace-nowrap outline-none",
        open ? "bg-selected" : "hover:bg-hover",
      )}
      style={{ height }}
      // In a busy log the row has moved on by the time that the button comes up.
      onMouseDown={(event) => event.button === 0 && onOpen(position)}
      onClick={() => onOpen(position)}
    >
      <span className="text-faint text-xs">{formatTime(frame.at, "ms")}</span>
      <span
        role="img"
        aria-label={direction?.word ?? "Local"}
        className={cx("w-3 shrink-0 font-sans", direction?.tone)}
      >
        {direction?.arrow}
      </span>
      <span
        className={cx(
          "shrink-0 truncate",
          columns ? (message ? "w-[24ch] max-w-[30%] @2xl:w-[32ch]" : "w-[7ch]") : "max-w-[45%]",
          toneOf(frame),
        )}
      >
        <Visible text={labelOf(frame)} />
        {columns && isReply(frame) && (
          <span className="text-faint">
            {" "}
            <Visible text={frame.method} />
          </span>
        )}
      </span>
      {columns && message && (
        <span className="hidden w-10 shrink-0 truncate text-faint text-xs @lg:inline">
          {frame.rpcId && `#${frame.rpcId}`}
        </span>
      )}
      <Visible className="min-w-0 flex-1 truncate text-muted" text={frame.summary} />
      {columns && frame.latencyMs > 0 && (
        <span className="text-muted text-xs">{formatDuration(frame.latencyMs)}</span>
      )}
      <span className="hidden w-14 shrink-0 text-right text-faint text-xs @lg:inline">
        {formatSize(frame.size)}
      </span>
    </button>
  );
});
