import type { DiffRow } from "@/api";
import { cx, Visible } from "@/ui";

const looks = {
  before: { sign: "−", Mark: "del", text: "text-danger", mark: "bg-danger-soft text-danger" },
  after: { sign: "+", Mark: "ins", text: "text-ok", mark: "bg-ok-soft text-ok" },
} as const;

export type Side = keyof typeof looks;

interface DiffSideProps {
  side: Side;
  excerpt: DiffRow[Side];
  /** Wrapped, and not cut to one line. */
  whole?: boolean;
  className?: string;
}

/** A value before or after a change, with the part that differs marked. */
export function DiffSide({ side, excerpt: { lead, differs, tail }, whole, className }: DiffSideProps) {
  const { sign, Mark, text, mark } = looks[side];
  return (
    <span className={cx("flex min-w-0", className)}>
      <span aria-hidden className={cx("mono w-4 shrink-0 select-none", text)}>
        {sign}
      </span>
      <span className={cx("min-w-0 text-muted", whole ? "whitespace-pre-wrap wrap-anywhere" : "truncate")}>
        <Visible text={lead} />
        <Mark className={cx("rounded-xs no-underline", mark)}>
          <Visible text={differs} />
        </Mark>
        <Visible text={tail} />
      </span>
    </span>
  );
}
