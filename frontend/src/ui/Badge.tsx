import { clsx } from "clsx";
import type { LucideIcon } from "lucide-react";
import type { ComponentProps } from "react";
import { visibleChildren } from "./Visible";

const tones = {
  neutral: "bg-hover text-muted",
  accent: "bg-accent-soft text-accent",
  ok: "bg-ok-soft text-ok",
  warn: "bg-warn-soft text-warn",
  danger: "bg-danger-soft text-danger",
};

export type Tone = keyof typeof tones;

export function Badge({
  tone = "neutral",
  icon: Icon,
  className,
  children,
  ...rest
}: ComponentProps<"span"> & { tone?: Tone; icon?: LucideIcon }) {
  return (
    <span
      className={clsx(
        "inline-flex h-[18px] shrink-0 items-center gap-1 rounded px-1.5 font-medium text-xs whitespace-nowrap",
        tones[tone],
        className,
      )}
      {...rest}
    >
      {Icon && <Icon size={11} aria-hidden />}
      {visibleChildren(children)}
    </span>
  );
}
