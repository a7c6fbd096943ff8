/** Browsers misplace or cut off what lies much further down, so longer lists are scaled to fit. */
const MAX_HEIGHT = 8_000_000;

/** Where a view of `viewHeight` pixels stands in a list, when asked to be `wanted` pixels down. */
export function measure(total: number, rowHeight: number, viewHeight: number, wanted: number) {
  const fullHeight = total * rowHeight;
  const height = Math.min(fullHeight, MAX_HEIGHT);
  const maxOffset = Math.max(0, fullHeight - viewHeight);
  const offset = Math.max(0, Math.min(wanted, maxOffset));
  const scale = fullHeight > height ? (height - viewHeight) / maxOffset : 1;
  return {
    /** Of the element that scrolls. */
    height,
    /** Pixels of list above the view, at their true size. */
    offset,
    maxOffset,
    /** Pixels of scrolling to one pixel of list. */
    scale,
    scrollTop: scale < 1 ? Math.round(offset * scale) : offset,
    first: Math.floor(offset / rowHeight),
    count: Math.ceil(viewHeight / rowHeight) + 1,
  };
}

export type Geometry = ReturnType<typeof measure>;
