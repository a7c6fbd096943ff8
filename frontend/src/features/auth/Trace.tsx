import { Check, ChevronRight, X } from "lucide-react";
import { useState } from "react";
import type { AuthStatus } from "@/state/auth";
import { cx, formatCount, formatTime, Verbatim, Visible } from "@/ui";
import { Fold } from "./parts";

type Step = AuthStatus["steps"][number];

/** The last attempt, step by step. The backend has masked its secrets. */
export function Trace({ steps }: { steps: Step[] }) {
  if (steps.length === 0) return null;
  return (
    <Fold label="Last attempt" note={formatCount(steps.length, "step")}>
      <ol aria-label="Sign-in trace" className="-ml-1.5">
        {steps.map((step, at) => (
          // biome-ignore lint/suspicious/noArrayIndexKey: a trace only grows, and steps can share a time
          <StepRow key={`${step.at} ${at}`} step={step} />
        ))}
      </ol>
    </Fold>
  );
}

function StepRow({ step: { at, title, ok, detail, exchange } }: { step: Step }) {
  const [open, setOpen] = useState(false);
  const Verdict = ok ? Check : X;
  return (
    <li>
      <button
        type="button"
        disabled={!exchange}
        aria-expanded={exchange ? open : undefined}
        onClick={() => setOpen(!open)}
        className="flex w-full items-start gap-2 rounded-md px-1.5 py-1 text-left enabled:hover:bg-hover"
      >
        <Verdict
          size={14}
          role="img"
          aria-label={ok ? "Passed" : "Failed"}
          className={cx("mt-[3px] shrink-0", ok ? "text-ok" : "text-warn")}
        />
        <span className="min-w-0 flex-1 wrap-anywhere">
          {title}
          <Visible className="block text-faint text-sm" text={detail} />
        </span>
        <span className="text-faint text-sm tabular-nums leading-5">{formatTime(at, "seconds")}</span>
        <ChevronRight
          size={13}
          aria-hidden
          className={cx("mt-1 shrink-0 text-faint", open && "rotate-90", !exchange && "invisible")}
        />
      </button>
      {open && (
        <div className="pt-1 pb-2 pl-7">
          <Verbatim text={exchange} />
        </div>
      )}
    </li>
  );
}
