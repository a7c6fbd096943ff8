import { clsx } from "clsx";
import { Tabs as Radix } from "radix-ui";
import { memo, type ReactNode } from "react";
import { formatNumber } from "./format";

interface Tab<Id extends string> {
  id: Id;
  label: string;
  count?: number;
  disabled?: boolean;
}

export interface TabsProps<Id extends string> {
  label: string;
  tabs: readonly Tab<Id>[];
  value: Id;
  onChange: (id: Id) => void;
  /** Controls at the right end of the bar. */
  trailing?: ReactNode;
  className?: string;
  /** The view of the chosen tab, laid out as a column that fills the rest. */
  children: ReactNode;
}

export function Tabs<Id extends string>({
  label,
  tabs,
  value,
  onChange,
  trailing,
  className,
  children,
}: TabsProps<Id>) {
  return (
    <Radix.Root
      value={value}
      onValueChange={(id) => onChange(id as Id)}
      className={clsx("flex h-full min-h-0 min-w-0 flex-col", className)}
    >
      <div className="flex h-9 shrink-0 items-center gap-1 border-b px-2">
        <Radix.List aria-label={label} className="flex gap-0.5">
          {tabs.map((tab) => (
            <Trigger key={tab.id} {...tab} />
          ))}
        </Radix.List>
        <div className="flex min-w-0 flex-1 items-center justify-end gap-0.5">{trailing}</div>
      </div>
      <Radix.Content value={value} tabIndex={-1} className="flex min-h-0 flex-1 flex-col outline-none">
        {children}
      </Radix.Content>
    </Radix.Root>
  );
}

const Trigger = memo(function Trigger(tab: Tab<string>) {
  return (
    <Radix.Trigger
      value={tab.id}
      disabled={tab.disabled}
      className="flex h-6 items-center gap-1.5 rounded-md px-2 font-medium text-faint text-sm hover:text-ink disabled:opacity-50 aria-selected:bg-selected aria-selected:text-ink"
    >
      {tab.label}
      {tab.count ? (
        <span className="font-normal text-faint tabular-nums">{formatNumber(tab.count)}</span>
      ) : null}
    </Radix.Trigger>
  );
});
