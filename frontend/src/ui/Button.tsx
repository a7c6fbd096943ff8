import { clsx } from "clsx";
import type { LucideIcon } from "lucide-react";
import { type ComponentProps, memo, type ReactNode } from "react";
import { Kbd } from "./Kbd";
import { Tooltip } from "./Tooltip";

const base =
  "inline-flex shrink-0 items-center justify-center rounded-md whitespace-nowrap disabled:pointer-events-none disabled:opacity-50";

const variants = {
  primary: "bg-accent text-on-accent hover:bg-accent/90 focus-visible:outline-offset-1",
  secondary: "border border-line-strong bg-field text-ink hover:bg-hover",
  ghost: "text-muted hover:bg-hover hover:text-ink aria-pressed:bg-selected aria-pressed:text-ink",
};

interface ButtonProps extends ComponentProps<"button"> {
  variant?: keyof typeof variants;
  size?: "sm" | "md";
  icon?: LucideIcon;
  /** A shortcut to show after the label, such as "Mod+Enter". */
  keys?: string;
}

export function Button({
  variant = "secondary",
  size = "md",
  icon: Icon,
  keys,
  className,
  children,
  ...rest
}: ButtonProps) {
  const sizing = size === "sm" ? "h-6 gap-1 px-2 text-sm" : "h-7 gap-1.5 px-2.5";
  return (
    <button
      type="button"
      className={clsx(base, "font-medium", sizing, variants[variant], className)}
      {...rest}
    >
      {Icon && <Icon size={size === "sm" ? 12 : 14} aria-hidden />}
      {children}
      {keys && (
        <span aria-hidden className="ml-1 flex">
          <Kbd keys={keys} bare />
        </span>
      )}
    </button>
  );
}

interface IconButtonProps extends ComponentProps<"button"> {
  icon: LucideIcon;
  /** The accessible name, and the tooltip. */
  label: string;
  keys?: string;
  /** A word of the label to show after the icon. */
  children?: ReactNode;
}

/** Memoised, because its tooltip is a dozen components. */
export const IconButton = memo(function IconButton({
  icon: Icon,
  label,
  keys,
  className,
  children,
  ...rest
}: IconButtonProps) {
  const sizing = children ? "h-6 gap-1 px-1.25 font-medium text-sm" : "size-6";
  return (
    <Tooltip label={label} keys={keys}>
      <button
        type="button"
        aria-label={label}
        className={clsx(base, sizing, variants.ghost, className)}
        {...rest}
      >
        <Icon size={14} aria-hidden />
        {children}
      </button>
    </Tooltip>
  );
});
