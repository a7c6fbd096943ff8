const ring = ["outline-2", "-outline-offset-2", "outline-accent"];

/**
 * The frame lies at the end of the page, but Tab must reach it where it is seen. So its place hands the
 * keyboard in, and a stop on either side of the frame hands it back.
 */
export function keepInTabOrder(
  frame: HTMLElement,
  place: () => HTMLElement | undefined,
  signal: AbortSignal,
) {
  const [before, after] = [document.createElement("span"), document.createElement("span")];
  frame.before(before);
  frame.after(after);

  // Otherwise Tab would come upon them again at the end of the page.
  const update = () => {
    for (const stop of [before, frame, after]) stop.tabIndex = document.activeElement === frame ? 0 : -1;
  };
  update();
  // The window loses the focus before the frame is known to have it.
  addEventListener("blur", () => setTimeout(update), { signal });

  const moved = ({ target, relatedTarget }: FocusEvent) => {
    if (target === before || target === after) return place()?.focus();
    const leaving = target === place() && (relatedTarget === before || relatedTarget === after);
    for (const name of ring) frame.parentElement?.classList.toggle(name, leaving);
    if (target === place() && !leaving) frame.focus();
    update();
  };
  addEventListener("focusin", moved, { signal });
}
