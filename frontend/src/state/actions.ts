import { useEffect } from "react";
import { create } from "zustand";
import { useStable } from "@/ui";
import table from "./actions.json";

export interface Action {
  title: string;
  /** The native menu that lists it. */
  menu: string;
  keys?: string;
}

export type ActionId = keyof typeof table;

/** The one table behind the keys, the palette, menus, tooltips and help. It is JSON so that Go can read it. */
export const actions: Record<ActionId, Action> = table;
export const actionIds = Object.keys(table) as ActionId[];

/** Who can carry out each action at the moment. The latest to offer does. */
export const useHandlers = create<Partial<Record<ActionId, (() => void)[]>>>(() => ({}));

/** Reports whether anything on screen could carry the action out. */
export function runAction(id: ActionId): boolean {
  const handler = useHandlers.getState()[id]?.at(-1);
  handler?.();
  return handler !== undefined;
}

/** Offers to carry out an action for as long as the component is mounted and `enabled`. */
export function useAction(id: ActionId, run: () => unknown, enabled = true) {
  const latest = useStable(run);
  useEffect(() => {
    if (!enabled) return;
    const handler = () => void latest();
    useHandlers.setState((all) => ({ [id]: [...(all[id] ?? []), handler] }));
    return () => useHandlers.setState((all) => ({ [id]: all[id]?.filter((other) => other !== handler) }));
  }, [id, enabled, latest]);
}

// One function for each action, so that its button need not be redrawn with its parent.
const runners = new Map(actionIds.map((id) => [id, () => void runAction(id)]));

/** Props that make an IconButton stand for an action. */
export function actionProps(id: ActionId) {
  return { ...itemProps(id), onClick: runners.get(id) };
}

/** The same for a Button, which has words of its own and shows the shortcut. */
export const buttonProps = (id: ActionId) => ({ keys: actions[id].keys, onClick: runners.get(id) });

/** The words and the shortcut of an action, for a menu's item. */
export const itemProps = (id: ActionId) => ({ label: actions[id].title, keys: actions[id].keys });
