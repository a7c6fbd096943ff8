import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { Kbd } from "./Kbd";
import { visibleChildren } from "./Visible";

interface EmptyStateProps {
  icon?: LucideIcon;
  /** One sentence that says what to do next. */
  children: ReactNode;
  keys?: string;
  action?: ReactNode;
}

export function EmptyState({ icon: Icon, children, keys, action }: EmptyStateProps) {
  return (
    <div className="flex h-full min-h-0 flex-1 flex-col items-center justify-center gap-3 p-6 text-center text-faint">
      {Icon && <Icon size={22} strokeWidth={1.5} aria-hidden />}
      <p className="max-w-80 text-balance wrap-anywhere">{visibleChildren(children)}</p>
      {keys && <Kbd keys={keys} />}
      {action}
    </div>
  );
}
