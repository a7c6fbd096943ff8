import { useVirtualizer, type VirtualizerOptions } from "@tanstack/react-virtual";
import { useRef } from "react";

type Options = Partial<VirtualizerOptions<HTMLDivElement, Element>>;

/** A virtual list of rows of about one height, and the ref for the element that scrolls it. */
export function useRows(count: number, rowHeight: number, options: Options) {
  const scroller = useRef<HTMLDivElement>(null);
  const getScrollElement = () => scroller.current;
  return [
    useVirtualizer({ count, getScrollElement, estimateSize: () => rowHeight, ...options }),
    scroller,
  ] as const;
}
