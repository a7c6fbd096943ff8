import { CircleX, Info, TriangleAlert } from "lucide-react";
import type { ProblemGroup, ProblemReport } from "@/api";
import { cx, formatCount } from "@/ui";

const levels = {
  error: { icon: CircleX, colour: "text-danger" },
  warning: { icon: TriangleAlert, colour: "text-warn" },
  info: { icon: Info, colour: "text-faint" },
};

export function LevelIcon({ level, size = 14 }: { level: ProblemGroup["level"]; size?: number }) {
  const { icon: Icon, colour } = levels[level];
  return <Icon size={size} role="img" aria-label={level} className={cx("shrink-0", colour)} />;
}

export const countsInWords = ({ errors, warnings }: ProblemReport["counts"]) =>
  [errors && formatCount(errors, "error"), warnings && formatCount(warnings, "warning")]
    .filter(Boolean)
    .join(", ");
