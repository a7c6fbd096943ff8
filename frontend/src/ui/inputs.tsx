import { clsx } from "clsx";
import { Check, ChevronDown } from "lucide-react";
import type { ComponentProps, ReactNode } from "react";
import { repeatable } from "./repeats";

const box =
  "w-full min-w-0 rounded-md border border-line-strong bg-field px-2 text-ink disabled:opacity-50 aria-invalid:border-danger aria-invalid:outline-danger";

// What is typed here is data, which the system must not correct.
export const verbatim = { spellCheck: false, autoComplete: "off", autoCorrect: "off", autoCapitalize: "off" };

export function Input({ className, ...rest }: ComponentProps<"input">) {
  return <input {...verbatim} className={clsx(box, "h-7", className)} {...rest} />;
}

export function Textarea({ className, ...rest }: ComponentProps<"textarea">) {
  return <textarea {...verbatim} className={clsx(box, "block py-1", className)} {...rest} />;
}

/** The native menu, which stays fast with thousands of options. `className` sizes it. */
export function Select({ className, ...rest }: ComponentProps<"select">) {
  return (
    <span className={clsx("relative block min-w-0", className)}>
      <select className={clsx(box, "block h-7 appearance-none truncate pr-7")} {...rest} />
      <ChevronDown
        size={14}
        aria-hidden
        className="pointer-events-none absolute top-[7px] right-2 text-faint"
      />
    </span>
  );
}

export function Checkbox({ label, className, ...rest }: ComponentProps<"input"> & { label?: ReactNode }) {
  return (
    <label className={clsx("inline-flex min-h-6 items-center gap-2", className)} {...repeatable}>
      <span className="relative flex shrink-0">
        <input
          type="checkbox"
          className="peer size-4 appearance-none rounded border border-faint bg-field checked:border-accent checked:bg-accent focus-visible:outline-offset-1 disabled:opacity-50"
          {...rest}
        />
        <Check
          size={12}
          strokeWidth={3}
          aria-hidden
          className="pointer-events-none absolute top-0.5 left-0.5 hidden text-on-accent peer-checked:block"
        />
      </span>
      {label}
    </label>
  );
}
