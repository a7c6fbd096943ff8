import { type RefObject, useEffect, useRef } from "react";
import { cx } from "@/ui";
import { splitAtMasks } from "@/widgets/exact-text/masks";

const tinted = "visible rounded-sm bg-accent/20 py-px text-transparent";

interface MaskMarksProps {
  box: RefObject<HTMLTextAreaElement | null>;
  text: string;
  wraps: boolean;
}

/** Tints each mask, so that it reads as one piece. A text box cannot, so this copy of its text lies beneath it. */
export function MaskMarks({ box, text, wraps }: MaskMarksProps) {
  const ref = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const above = box.current;
    if (!above) return;
    const follow = () => ref.current?.scrollTo(above.scrollLeft, above.scrollTop);
    follow();
    above.addEventListener("scroll", follow);
    return () => above.removeEventListener("scroll", follow);
  });
  return (
    <div
      ref={ref}
      aria-hidden
      className={cx(
        "mono invisible absolute inset-x-2.25 inset-y-px py-1",
        wraps ? "overflow-y-auto whitespace-pre-wrap wrap-anywhere" : "overflow-hidden whitespace-pre",
      )}
    >
      {splitAtMasks(`${text} `).map((piece, at) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: pieces hold no state
        <span key={at} className={cx(at % 2 === 1 && tinted)}>
          {piece}
        </span>
      ))}
    </div>
  );
}
