import { useEffect, useState } from "react";
import { actions, useHandlers } from "@/state/actions";
import { matchesKeys } from "@/ui";

/** Keeps the key that cancels a call or a flow from doing so while `holding`, and tells whether it was pressed. */
export function useHeldCancel(holding: boolean): boolean {
  const [pressed, setPressed] = useState(false);
  const cancellable = useHandlers(({ cancel }) => Boolean(cancel?.length));
  const active = holding && cancellable;
  useEffect(() => {
    if (!active) return;
    const hold = (event: KeyboardEvent) => {
      if (event.defaultPrevented || event.isComposing) return;
      if (!matchesKeys(event, actions.cancel.keys ?? "")) return;
      event.preventDefault();
      setPressed(true);
    };
    // The document hears a key after the control that has the focus, and before the window's shortcuts.
    document.addEventListener("keydown", hold);
    return () => document.removeEventListener("keydown", hold);
  }, [active]);
  return active && pressed;
}
