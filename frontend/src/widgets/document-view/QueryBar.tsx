import { type LucideIcon, X } from "lucide-react";
import type { ReactNode, Ref } from "react";
import { IconButton, verbatim } from "@/ui";

interface QueryBarProps {
  icon: LucideIcon;
  label: string;
  placeholder: string;
  value: string;
  /** Gets undefined when the bar is closed. */
  onChange: (value: string | undefined) => void;
  onEnter?: (backwards: boolean) => void;
  children?: ReactNode;
  ref?: Ref<HTMLInputElement>;
}

export function QueryBar({ icon: Icon, label, onChange, onEnter, children, ...input }: QueryBarProps) {
  return (
    <div className="flex h-8 shrink-0 items-center gap-0.5 border-b bg-panel pr-2 pl-4 focus-within:border-b-accent">
      <Icon size={14} aria-hidden className="shrink-0 text-faint" />
      <input
        {...input}
        aria-label={label}
        {...verbatim}
        className="mono h-full min-w-0 flex-1 px-1.5 outline-none"
        onChange={(event) => onChange(event.target.value)}
        onKeyDown={(event) => {
          if (event.key === "Escape") onChange(undefined);
          else if (event.key === "Enter" && !event.ctrlKey && !event.metaKey) onEnter?.(event.shiftKey);
          else return;
          event.preventDefault();
        }}
      />
      {children}
      <IconButton
        icon={X}
        label={`Close ${label.toLowerCase()}`}
        keys="Escape"
        onClick={() => onChange(undefined)}
      />
    </div>
  );
}
