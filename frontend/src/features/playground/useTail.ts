import { useLayoutEffect, useRef, useState } from "react";

/** Keeps the end of growing content in view, until the user scrolls up or opens something in it. */
export function useTail() {
  const scroller = useRef<HTMLDivElement>(null);
  const content = useRef<HTMLOListElement>(null);
  const follows = useRef(true);
  const [isAway, setAway] = useState(false);
  const toEnd = useRef(() => {
    follows.current = true;
    scroller.current?.scrollTo(0, scroller.current.scrollHeight);
  }).current;

  useLayoutEffect(() => {
    const [box, inner] = [scroller.current, content.current];
    if (!box || !inner) return;
    let top = box.scrollTop;
    let height = box.scrollHeight;
    let last = inner.lastElementChild;
    const look = () => {
      const isAtEnd = box.scrollHeight - box.scrollTop - box.clientHeight < 2;
      // Content that shrinks pulls the view up too, and that is not the user's doing.
      const wasPulledUp = box.scrollTop < top && box.scrollHeight === height;
      follows.current = isAtEnd || (follows.current && !wasPulledUp);
      if (follows.current && !isAtEnd) toEnd();
      top = box.scrollTop;
      height = box.scrollHeight;
      setAway(!follows.current);
    };
    const sizes = new ResizeObserver(() => {
      // A new prompt is always followed.
      if (follows.current || last !== inner.lastElementChild) toEnd();
      last = inner.lastElementChild;
      look();
    });
    // What is unfolded must stay under the pointer.
    const holdStill = ({ target }: Event) => {
      if (target instanceof Element && target.closest("[data-unfolds]")) follows.current = false;
    };
    const leave = ({ deltaY }: WheelEvent) => {
      if (deltaY < 0) follows.current = false;
    };
    const listening = new AbortController();
    sizes.observe(inner);
    sizes.observe(box);
    box.addEventListener("scroll", look, { signal: listening.signal });
    box.addEventListener("wheel", leave, { signal: listening.signal, passive: true });
    box.addEventListener("click", holdStill, { signal: listening.signal });
    return () => {
      sizes.disconnect();
      listening.abort();
    };
  }, [toEnd]);

  return { scroller, content, isAway, toEnd };
}
