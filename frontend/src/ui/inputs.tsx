import { clsx } from "clsx";
import { Check, ChevronDown } from "lucide-react";
import { type ComponentProps, type ElementType, type ReactNode, useImperativeHandle } from "react";
import { repeatable } from "./repeats";
import { type ExactTextOptions, useExactText } from "./useExactText";

const box =
  "w-full min-w-0 rounded-md border border-line-strong bg-field px-2 text-ink disabled:opacity-50 aria-invalid:border-danger aria-invalid:outline-danger";

// What is typed here is data, which the system must not correct.
export const verbatim = { spellCheck: false, autoComplete: "off", autoCorrect: "off", autoCapitalize: "off" };

/** An element's props, with an `onChange` that is given the new value and not the event. */
export type InputProps<Tag extends ElementType, Value = string> = Omit<ComponentProps<Tag>, "onChange"> & {
  onChange?: (value: Value) => void;
};

export function Input({ className, onChange, ...rest }: InputProps<"input">) {
  return (
    <input
      {...verbatim}
      className={clsx(box, "h-7", className)}
      onChange={(event) => onChange?.(event.target.value)}
      {...rest}
    />
  );
}

export interface TextareaProps
  extends Omit<InputProps<"textarea">, "onInput" | "onPaste">,
    Pick<ExactTextOptions, "adjustEdit"> {
  value: string;
}

/** Keeps the value's line breaks, of whatever kind. */
export function Textarea({ className, value, onChange, adjustEdit, ref, ...rest }: TextareaProps) {
  const exact = useExactText<HTMLTextAreaElement>(value, (edited) => onChange?.(edited), { adjustEdit });
  useImperativeHandle(ref, () => exact.ref.current as HTMLTextAreaElement, [exact.ref]);
  return <textarea {...verbatim} className={clsx(box, "block py-1", className)} {...rest} {...exact} />;
}

/** The options of a Select, each given as its value and its label. */
export function Options({ entries }: { entries: [value: string | number, label: string][] }) {
  return entries.map(([value, label]) => (
    <option key={value} value={value}>
      {label}
    </option>
  ));
}

/** The native menu, which stays fast with thousands of options. `className` sizes it. */
export function Select({ className, onChange, ...rest }: InputProps<"select">) {
  return (
    <span className={clsx("relative block min-w-0", className)}>
      <select
        className={clsx(box, "block h-7 appearance-none truncate pr-7")}
        onChange={(event) => onChange?.(event.target.value)}
        {...rest}
      />
      <ChevronDown
        size={14}
        aria-hidden
        className="pointer-events-none absolute top-[7px] right-2 text-faint"
      />
    </span>
  );
}

type CheckboxProps = InputProps<"input", boolean> & { label?: ReactNode };

export function Checkbox({ label, className, onChange, ...rest }: CheckboxProps) {
  return (
    <label className={clsx("inline-flex min-h-6 items-center gap-2", className)} {...repeatable}>
      <span className="relative flex shrink-0">
        <input
          type="checkbox"
          className="peer size-4 appearance-none rounded border border-faint bg-field checked:border-accent checked:bg-accent focus-visible:outline-offset-1 disabled:opacity-50"
          onChange={(event) => onChange?.(event.target.checked)}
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
