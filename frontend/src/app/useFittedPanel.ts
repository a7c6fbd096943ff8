import { useEffect } from "react";
import { usePanelRef } from "react-resizable-panels";
import { useStable } from "@/ui";

/** Gives a panel's ref, and resizes the panel whenever `reason` changes. Between times the user's drag holds. */
export function useFittedPanel(size: () => number | string, reason: string) {
  const panel = usePanelRef();
  const latest = useStable(size);
  // biome-ignore lint/correctness/useExhaustiveDependencies: the reason stands for the size.
  useEffect(() => {
    // By then the group has taken in its own new size and panels.
    const frame = requestAnimationFrame(() => panel.current?.resize(latest()));
    return () => cancelAnimationFrame(frame);
  }, [panel, latest, reason]);
  return panel;
}
