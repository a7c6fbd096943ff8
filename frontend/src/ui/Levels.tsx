import { clsx } from "clsx";
import { CircleX, Info, TriangleAlert } from "lucide-react";
import { formatCount } from "./format";

const levels = {
  error: { icon: CircleX, colour: "text-danger" },
  warning: { icon: TriangleAlert, colour: "text-warn" },
  info: { icon: Info, colour: "text-faint" },
};

export function LevelIcon({ level, size = 14 }: { level: keyof typeof levels; size?: number }) {
  const { icon: Icon, colour } = levels[level];
  return <Icon size={size} role="img" aria-label={level} className={clsx("shrink-0", colour)} />;
}

export const countsInWords = ({ errors, warnings }: { errors: number; warnings: number }) =>
  [errors && formatCount(errors, "error"), warnings && formatCount(warnings, "warning")]
    .filter(Boolean)
    .join(", ");
