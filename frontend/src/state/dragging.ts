import { type RefObject, useEffect, useEffectEvent } from "react";
import { create } from "zustand";
import type { Place } from "./tabs";

export interface Point {
  x: number;
  y: number;
}

interface Target {
  area: RefObject<HTMLElement | null>;
  drop: (place: Place, at: Point) => void;
}

/** What is being dragged out of the tree. */
export const useDragged = create<{ dragged?: Point & { label: string; over: boolean } }>(() => ({}));

let target: Target | undefined;
const slack = 5;

/** Follows a press that may become a drag. The window's own file drop takes over HTML's drag and drop. */
export function watchDrag(
  press: Pick<PointerEvent, "button" | "clientX" | "clientY">,
  place: Place,
  label: string,
) {
  if (!target || press.button !== 0) return;
  const pressed = new AbortController();
  const options = { signal: pressed.signal };
  const end = () => {
    pressed.abort();
    useDragged.setState({ dragged: undefined });
  };
  const move = ({ clientX: x, clientY: y }: PointerEvent) => {
    if (!useDragged.getState().dragged && Math.hypot(x - press.clientX, y - press.clientY) < slack) return;
    const over = Boolean(target?.area.current?.contains(document.elementFromPoint(x, y)));
    useDragged.setState({ dragged: { x, y, label, over } });
  };
  const release = (event: PointerEvent) => {
    move(event);
    const { dragged } = useDragged.getState();
    end();
    if (dragged?.over) target?.drop(place, dragged);
  };
  window.addEventListener("pointermove", move, options);
  window.addEventListener("pointerup", release, options);
  window.addEventListener("pointercancel", end, options);
  window.addEventListener("keydown", ({ key }) => key === "Escape" && end(), options);
}

/** Takes what is dropped on an element, and reports whether something is held over it. */
export function useDrop(area: Target["area"], onDrop: Target["drop"]): boolean {
  const drop = useEffectEvent(onDrop);
  useEffect(() => {
    target = { area, drop: (place, at) => drop(place, at) };
    return () => {
      target = undefined;
    };
  }, [area]);
  return useDragged(({ dragged }) => dragged?.over ?? false);
}
