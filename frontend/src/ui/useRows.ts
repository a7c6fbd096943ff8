import { useVirtualizer, type VirtualizerOptions } from "@tanstack/react-virtual";
import { useRef } from "react";

type Options = Partial<VirtualizerOptions<HTMLDivElement, Element>>;

/** A virtual list of rows of about the given height, and the ref for the element that scrolls it. */
export function useRows(count: number, rowHeight: number | ((index: number) => number), options: Options) {
  const scroller = useRef<HTMLDivElement>(null);
  const getScrollElement = () => scroller.current;
  const estimateSize = typeof rowHeight === "number" ? () => rowHeight : rowHeight;
  return [useVirtualizer({ count, getScrollElement, estimateSize, ...options }), scroller] as const;
}
