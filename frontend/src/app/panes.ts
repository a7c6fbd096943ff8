/** What takes the focus in a pane, best first. */
const stops = [
  "[role=tree], [role=log], .react-flow__node",
  "input:enabled, textarea:enabled, select:enabled, [contenteditable]",
  "[tabindex='0'], button:enabled",
];

function stopIn(pane: Element) {
  return stops
    .flatMap((selector) => [...pane.querySelectorAll<HTMLElement>(selector)])
    .find((element) => element.tabIndex >= 0 && element.offsetParent !== null);
}

/** Moves the focus to the next pane that can take it, which Tab may be hundreds of fields from. */
export function stepPane(step: 1 | -1) {
  const panes = [...document.querySelectorAll("[data-panel]:not(:has([data-panel]))")];
  if (step < 0) panes.reverse();
  const at = panes.findIndex((pane) => pane.contains(document.activeElement));
  [...panes.slice(at + 1), ...panes].map(stopIn).find(Boolean)?.focus();
}
