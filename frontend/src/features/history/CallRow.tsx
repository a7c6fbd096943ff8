import { Bell, BellOff, type LucideIcon, X } from "lucide-react";
import type { CSSProperties, MouseEvent } from "react";
import type { CallSummary } from "@/api";
import { cancelCall } from "@/state/calls";
import { hasUri, kinds, placeOfCall } from "@/state/kinds";
import { cx, formatDay, formatDuration, formatTime, IconButton, isPending, OutcomeIcon } from "@/ui";

const subscriptionIcons: Record<string, LucideIcon> = {
  "resources/subscribe": Bell,
  "resources/unsubscribe": BellOff,
};

/** A server's URIs start alike, and a row has room only for the end that tells them apart. */
function tailOf(uri: string): string {
  const [parent = "", last = ""] = uri.split("/").filter(Boolean).slice(-2);
  const telling = last.length > 3 && !last.startsWith("{");
  return telling ? last : !last || parent.endsWith(":") ? uri : `${parent}/${last}`;
}

interface CallRowProps {
  call: CallSummary;
  showServer: boolean;
  /** Its result is the one on screen. */
  shown: boolean;
  /** Undefined while no call is selected. */
  selected?: boolean;
  style: CSSProperties;
  onClick: (event: MouseEvent<HTMLElement>, call: CallSummary) => void;
}

export function CallRow({ call, showServer, shown, selected, style, onClick }: CallRowProps) {
  const pending = isPending(call.outcome);
  const name = call.name || call.method;
  const place = placeOfCall(call);
  const { kind } = place;
  const Icon = (hasUri(place) && subscriptionIcons[call.method]) || kinds[kind].icon;
  return (
    <li
      style={style}
      className={cx(
        "absolute inset-x-1.5 flex select-none items-center rounded-md",
        selected ? "bg-accent-soft" : shown && selected === undefined ? "bg-selected" : "hover:bg-hover",
      )}
    >
      <button
        type="button"
        aria-current={shown || undefined}
        aria-pressed={selected}
        data-call={call.id}
        title={`${call.method} ${call.name} on ${call.server}\n${formatDay(call.startedAt)}, ${formatTime(call.startedAt, "seconds")}`}
        onClick={(event) => onClick(event, call)}
        className="flex h-full min-w-0 flex-1 items-center gap-2 rounded-md px-2 text-left"
      >
        <span className="text-faint text-xs tabular-nums">{formatTime(call.startedAt)}</span>
        <OutcomeIcon outcome={call.outcome} />
        {kind !== "tool" && (
          <Icon size={12} role="img" aria-label={call.method} className="-mr-0.5 shrink-0 text-faint" />
        )}
        <span className="mono min-w-0 flex-1 truncate">{hasUri(place) ? tailOf(name) : name}</span>
        <span className="max-w-[30%] truncate text-faint text-xs tabular-nums">
          {showServer ? call.server : !pending && formatDuration(call.durationMs)}
        </span>
      </button>
      {pending && <IconButton icon={X} label={`Cancel ${name}`} onClick={() => cancelCall(call.id)} />}
    </li>
  );
}
