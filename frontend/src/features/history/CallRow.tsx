import {
  Activity,
  AppWindow,
  Bell,
  BellOff,
  Bug,
  Ellipsis,
  FileInput,
  type LucideIcon,
  Pin,
  Radio,
  Workflow,
  X,
} from "lucide-react";
import { type MouseEvent, memo } from "react";
import type { CallSummary } from "@/api";
import { cancelCall } from "@/state/calls";
import { hasUri, kinds, placeOfCall } from "@/state/kinds";
import {
  cx,
  formatCallTime,
  formatDay,
  formatTime,
  IconButton,
  isPending,
  OutcomeIcon,
  shownOutcome,
  Visible,
} from "@/ui";
import { sourceNames } from "./filters";

export const rowHeight = 26;

const sourceIcons: Record<string, LucideIcon> = {
  tap: Radio,
  flow: Workflow,
  fuzz: Bug,
  app: AppWindow,
  recording: FileInput,
};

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

function Sign({
  icon: Icon,
  label,
  tone = "text-faint",
}: {
  icon: LucideIcon;
  label: string;
  tone?: string;
}) {
  return <Icon size={12} role="img" aria-label={label} className={cx("-mr-0.5 shrink-0", tone)} />;
}

interface CallRowProps {
  call: CallSummary;
  showServer: boolean;
  /** Its result is the one on screen. */
  shown: boolean;
  /** Undefined while no call is selected. */
  selected?: boolean;
  top: number;
  onClick: (event: MouseEvent<HTMLElement>, call: CallSummary) => void;
  onMenu: (at: { x: number; y: number }, call: CallSummary) => void;
}

export const CallRow = memo(function CallRow({
  call,
  showServer,
  shown,
  selected,
  top,
  onClick,
  onMenu,
}: CallRowProps) {
  const pending = isPending(call.outcome);
  const name = call.name || call.method;
  const place = placeOfCall(call);
  const { kind } = place;
  const Icon = (hasUri(place) && subscriptionIcons[call.method]) || kinds[kind].icon;
  const SourceIcon = sourceIcons[call.source];
  const origin = `From ${sourceNames[call.source]?.replace(/^(The|An?) /, (article) => article.toLowerCase())}`;
  const openMenu = (event: MouseEvent<HTMLElement>) => {
    event.preventDefault();
    // The keyboard's click is at no point.
    const { left, bottom } = event.currentTarget.getBoundingClientRect();
    onMenu({ x: event.clientX || left, y: event.clientY || bottom }, call);
  };
  return (
    <li
      style={{ top, height: rowHeight }}
      className={cx(
        "@container group absolute inset-x-1.5 flex select-none items-center rounded-md",
        selected ? "bg-accent-soft" : shown && selected === undefined ? "bg-selected" : "hover:bg-hover",
      )}
    >
      <button
        type="button"
        aria-current={shown || undefined}
        aria-pressed={selected}
        data-call={call.id}
        title={`${call.method} ${call.name} on ${call.server}${call.environment ? ` in ${call.environment}` : ""}\n${formatDay(call.startedAt)}, ${formatTime(call.startedAt, "seconds")}\n${origin}`}
        onClick={(event) => onClick(event, call)}
        onContextMenu={openMenu}
        className="flex h-full min-w-0 flex-1 items-center gap-2 rounded-md px-2 text-left"
      >
        <span className="text-faint text-xs tabular-nums">{formatTime(call.startedAt)}</span>
        <OutcomeIcon outcome={shownOutcome(call)} />
        {kind !== "tool" && <Sign icon={Icon} label={call.method} />}
        <Visible className="mono min-w-0 flex-1 truncate" text={hasUri(place) ? tailOf(name) : name} />
        {call.pinned && <Sign icon={Pin} label="Pinned" tone="text-accent" />}
        {call.isLoad && <Sign icon={Activity} label="From a load test" />}
        {SourceIcon && <Sign icon={SourceIcon} label={origin} />}
        {call.environment && (
          <span className="max-w-16 shrink-0 truncate rounded border px-1 text-faint text-xs leading-3.5">
            {call.environment}
          </span>
        )}
        <span
          className={cx(
            "max-w-[30%] truncate text-faint text-xs tabular-nums group-hover:hidden",
            call.environment && "@max-xs:hidden",
          )}
        >
          {showServer ? call.server : !pending && formatCallTime(call.durationMs)}
        </span>
      </button>
      <span className="hidden group-hover:flex">
        <IconButton icon={Ellipsis} label="Call actions" tabIndex={-1} onClick={openMenu} />
      </span>
      {pending && <IconButton icon={X} label={`Cancel ${name}`} onClick={() => cancelCall(call.id)} />}
    </li>
  );
});
