import { useLayoutEffect, useState } from "react";

// A row's padding, its button for picking, and a scroll bar.
const margins = 76;
// Dragging a divider lays the rows out anew only at every so many columns.
const step = 4;

/** How many characters of a row fit the parent of the `ruler`, which must be 10ch wide. 0 while it is hidden. */
export function useColumns(wanted: boolean) {
  const [ruler, ref] = useState<HTMLElement | null>(null);
  const [columns, setColumns] = useState<number>();
  useLayoutEffect(() => {
    const pane = ruler?.parentElement;
    if (!wanted || !ruler || !pane) return;
    const measure = () => {
      const fitting = ruler.offsetWidth && (10 * (pane.offsetWidth - margins)) / ruler.offsetWidth;
      setColumns((before) => (fitting > 0 ? Math.ceil(fitting / step - 1) * step : (before ?? 0)));
    };
    const observer = new ResizeObserver(measure);
    observer.observe(pane);
    observer.observe(ruler);
    measure();
    return () => observer.disconnect();
  }, [wanted, ruler]);
  return [ref, columns] as const;
}
