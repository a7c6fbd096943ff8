import type { ReactNode } from "react";
import { Group, Separator } from "react-resizable-panels";
import { useLayout } from "@/state/layout";

interface SplitProps {
  /** What the sizes are saved under. Each set of visible panes needs its own. */
  name: string;
  stacked?: boolean;
  children: ReactNode;
}

/** Resizable panes whose sizes survive a restart. */
export function Split({ name, stacked = false, children }: SplitProps) {
  const saved = useLayout((layout) => layout.splits[name]);
  return (
    <Group
      orientation={stacked ? "vertical" : "horizontal"}
      defaultLayout={saved}
      onLayoutChanged={(sizes, { isUserInteraction }) => {
        if (isUserInteraction) useLayout.setState(({ splits }) => ({ splits: { ...splits, [name]: sizes } }));
      }}
      className="min-h-0 flex-1"
    >
      {children}
    </Group>
  );
}

export function Divider({ label }: { label: string }) {
  return (
    <Separator
      aria-label={label}
      className="z-10 min-h-px min-w-px bg-line data-[separator=active]:bg-accent data-[separator=hover]:bg-line-strong"
    />
  );
}
