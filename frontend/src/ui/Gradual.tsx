import { type ReactNode, useEffect, useRef, useState } from "react";

/** Enough rows of two lines to fill a pane. */
const BATCH = 16;
/** More than most rows take, so that a jump to the end does not fall short of it. */
const GUESSED_ROW_HEIGHT = 96;

/**
 * Draws its rows a batch at a time, as scrolling nears them. Unlike a virtual list it keeps what it
 * has drawn, so rows may be of any height and hold focus and state.
 */
export function Gradual({ children, as: Rest = "div" }: { children: ReactNode[]; as?: "div" | "li" }) {
  const [drawn, setDrawn] = useState(BATCH);
  const approach = useRef<HTMLDivElement>(null);
  const left = children.length - drawn;
  const complete = left <= 0;

  useEffect(() => {
    if (complete || !approach.current) return;
    // A new observer reports at once, which draws the next batch if this one was not enough.
    const observer = new IntersectionObserver((entries) => {
      if (entries.some((entry) => entry.isIntersecting)) setDrawn(drawn + BATCH);
    });
    observer.observe(approach.current);
    return () => observer.disconnect();
  }, [drawn, complete]);

  return (
    <>
      {children.slice(0, drawn)}
      {!complete && (
        <Rest aria-hidden className="relative shrink-0" style={{ height: left * GUESSED_ROW_HEIGHT }}>
          {/* An observer's margin does not reach into a scrolling pane, so the target itself starts early. */}
          <div ref={approach} className="pointer-events-none absolute inset-x-0 -top-64 bottom-0" />
        </Rest>
      )}
    </>
  );
}
