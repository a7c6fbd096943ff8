import { X } from "lucide-react";
import type { CSSProperties } from "react";
import type { CallSummary } from "@/api";
import { cancelCall, showCall } from "@/state/calls";
import { cx, formatDay, formatDuration, formatTime, IconButton, isPending, OutcomeIcon } from "@/ui";

interface CallRowProps {
  call: CallSummary;
  showServer: boolean;
  /** Its result is the one on screen. */
  shown: boolean;
  style: CSSProperties;
}

export function CallRow({ call, showServer, shown, style }: CallRowProps) {
  const pending = isPending(call.outcome);
  const name = call.name || call.method;
  return (
    <li
      style={style}
      className={cx(
        "absolute inset-x-1.5 flex items-center rounded-md",
        shown ? "bg-selected" : "hover:bg-hover",
      )}
    >
      <button
        type="button"
        aria-current={shown || undefined}
        title={`${name} on ${call.server}\n${formatDay(call.startedAt)}, ${formatTime(call.startedAt, "seconds")}`}
        onClick={() => showCall(call)}
        className="flex h-full min-w-0 flex-1 items-center gap-2 rounded-md px-2 text-left"
      >
        <span className="text-faint text-xs tabular-nums">{formatTime(call.startedAt)}</span>
        <OutcomeIcon outcome={call.outcome} />
        <span className="mono min-w-0 flex-1 truncate">{name}</span>
        <span className="max-w-[30%] truncate text-faint text-xs tabular-nums">
          {showServer ? call.server : !pending && formatDuration(call.durationMs)}
        </span>
      </button>
      {pending && <IconButton icon={X} label={`Cancel ${name}`} onClick={() => cancelCall(call.id)} />}
    </li>
  );
}
