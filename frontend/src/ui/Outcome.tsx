import { clsx } from "clsx";
import {
  Ban,
  Check,
  CircleAlert,
  CircleDashed,
  CirclePause,
  LoaderCircle,
  type LucideIcon,
  TriangleAlert,
  Unplug,
  X,
} from "lucide-react";

interface Look {
  word: string;
  icon: LucideIcon;
  style: string;
}

const failed: Look = { word: "Failed", icon: Unplug, style: "text-danger" };

const looks: Record<string, Look> = {
  queued: { word: "Waiting", icon: CircleDashed, style: "text-faint" },
  running: { word: "Running", icon: LoaderCircle, style: "text-accent" },
  ok: { word: "OK", icon: Check, style: "text-ok" },
  invalid: { word: "Invalid", icon: CircleAlert, style: "text-danger" },
  toolError: { word: "Tool error", icon: TriangleAlert, style: "text-warn" },
  rpcError: { word: "Protocol error", icon: X, style: "text-danger" },
  cancelled: { word: "Cancelled", icon: Ban, style: "text-faint" },
  declined: { word: "Declined", icon: Ban, style: "text-faint" },
  interrupted: { word: "Interrupted", icon: CirclePause, style: "text-faint" },
  failed,
};

const lookOf = (outcome: string) => looks[outcome] ?? failed;

/** The outcome to show for a call, which is never a plain OK if its server broke the protocol. */
export function shownOutcome(call: { outcome: string; invalid: boolean; declined?: boolean }) {
  if (call.declined) return "declined";
  return call.outcome === "ok" && call.invalid ? "invalid" : call.outcome;
}

export const outcomeWord = (outcome: string) => lookOf(outcome).word;

/** Whether a call with this outcome has yet to end, and so can be cancelled. */
export const isPending = (outcome: string | undefined) => outcome === "queued" || outcome === "running";

function Glyph({ outcome }: { outcome: string }) {
  const { icon: Icon } = lookOf(outcome);
  return (
    <Icon
      size={14}
      aria-hidden
      className={clsx("shrink-0", outcome === "running" && "motion-safe:animate-spin")}
    />
  );
}

export function OutcomeIcon({ outcome }: { outcome: string }) {
  const { word, style } = lookOf(outcome);
  return (
    <span role="img" aria-label={word} title={word} className={clsx("inline-flex shrink-0", style)}>
      <Glyph outcome={outcome} />
    </span>
  );
}

export function OutcomeLabel({ outcome }: { outcome: string }) {
  const { word, style } = lookOf(outcome);
  return (
    <span className={clsx("inline-flex shrink-0 items-center gap-1.5 font-medium", style)}>
      <Glyph outcome={outcome} />
      {word}
    </span>
  );
}
