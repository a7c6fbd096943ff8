import type { Call } from "@/api";
import { cx, Visible } from "@/ui";

/** How the server broke the protocol during a call, straight under its outcome. */
export function Flaws({ call: { flaws, summary } }: { call: Call }) {
  if (flaws.length === 0) return null;
  const tone = summary.invalid ? "bg-danger-soft text-danger" : "bg-warn-soft text-warn";
  return (
    <div
      role="note"
      aria-label="Protocol mistakes"
      className={cx("shrink-0 border-b px-4 py-1.5 text-sm", tone)}
    >
      <p className="font-medium">
        {summary.invalid
          ? "The server broke the protocol, so a host may refuse this."
          : "The server departs from the specification's advice."}
      </p>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it. */}
      <ul tabIndex={0} className="max-h-20 overflow-y-auto wrap-anywhere">
        {flaws.map(({ rule, message }) => (
          <li key={rule + message} className="flex gap-3">
            <Visible className="min-w-0 flex-1" text={message} />
            <span className="mono shrink-0 text-muted">{rule}</span>
          </li>
        ))}
      </ul>
    </div>
  );
}
