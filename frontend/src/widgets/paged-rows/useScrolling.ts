import { type RefObject, useEffect, useLayoutEffect, useRef } from "react";
import type { Geometry } from "./geometry";

/**
 * Ties an element's scroll position to an offset into the list, in both directions. `moveTo` gets
 * Infinity when the user reaches the end.
 */
export function useScrolling(
  scroller: RefObject<HTMLElement | null>,
  geometry: Geometry,
  moveTo: (offset: number) => void,
) {
  const latest = useRef({ geometry, moveTo });
  // The last position that both sides knew of, which tells the user's scrolling from our own.
  const agreed = useRef(0);

  useLayoutEffect(() => {
    latest.current = { geometry, moveTo };
    if (!scroller.current || Math.abs(geometry.scrollTop - agreed.current) < 1) return;
    scroller.current.scrollTop = geometry.scrollTop;
    agreed.current = scroller.current.scrollTop;
  });

  const scaled = geometry.scale < 1;
  useEffect(() => {
    const element = scroller.current;
    if (!element) return;

    const onScroll = () => {
      const { scrollTop, scrollHeight, clientHeight } = element;
      if (Math.abs(scrollTop - agreed.current) < 1) return;
      agreed.current = scrollTop;
      const atEnd = scrollTop + clientHeight >= scrollHeight - 1;
      latest.current.moveTo(atEnd ? Infinity : scrollTop / latest.current.geometry.scale);
    };
    // In a scaled list one notch of the wheel would skip screens of rows, so we move it ourselves.
    const moveBy = (event: Event, pixels: number) => {
      event.preventDefault();
      const { geometry, moveTo } = latest.current;
      const offset = Math.max(0, geometry.offset + pixels);
      latest.current.geometry = { ...geometry, offset: Math.min(offset, geometry.maxOffset) };
      moveTo(offset >= geometry.maxOffset ? Infinity : offset);
    };
    const onWheel = (event: WheelEvent) => {
      const { geometry, moveTo } = latest.current;
      if (scaled && Math.abs(event.deltaY) > Math.abs(event.deltaX)) moveBy(event, event.deltaY);
      // Let go of the tail now, or rows that arrive before the scroll event would pull the view back.
      else if (event.deltaY < 0 && geometry.offset > 0 && geometry.offset === geometry.maxOffset) {
        moveTo(geometry.offset);
      }
    };
    const onKeyDown = (event: KeyboardEvent) => {
      const page = element.clientHeight * 0.9;
      const steps: Record<string, number> = {
        Home: -Infinity,
        End: Infinity,
        PageUp: -page,
        PageDown: page,
        ArrowUp: -40,
        ArrowDown: 40,
      };
      const pixels = steps[event.key];
      if (pixels && !event.defaultPrevented) moveBy(event, pixels);
    };

    const listening = new AbortController();
    const { signal } = listening;
    element.addEventListener("scroll", onScroll, { signal, passive: true });
    element.addEventListener("wheel", onWheel, { signal, passive: !scaled });
    element.addEventListener("keydown", onKeyDown, { signal });
    return () => listening.abort();
  }, [scroller, scaled]);
}
