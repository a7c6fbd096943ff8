// Whatever has the focus can be closed, replaced or scrolled out of a list, and the web view then
// drops the focus to the page. So it is caught here, for the whole window.

/** Where the user last was in one layer of the window: the page itself, a dialog or a menu. */
interface Place {
  element: HTMLElement;
  /** The parts around it, innermost first. They are noted early, since a removed element has no parents. */
  regions: HTMLElement[];
  /** It was clicked and took no focus, as when text is selected. */
  clicked: boolean;
}

const region = "[role=tree], [role=log], [role=tabpanel], [role=dialog], section[aria-label], aside, main";

/** By layer, latest last. */
const places = new Map<Element, Place>();

function notePlace({ type, target }: Event) {
  const element = target instanceof SVGElement ? target.closest("svg")?.parentElement : target;
  if (!(element instanceof HTMLElement)) return;
  const layer = element.closest("body > *");
  if (!layer) return;
  const regions: HTMLElement[] = [];
  for (let at: HTMLElement | null = element; at; at = at.parentElement)
    if (at.matches(region)) regions.push(at);
  for (const old of places.keys()) if (old === layer || !old.isConnected) places.delete(old);
  places.set(layer, { element, regions, clicked: type === "pointerdown" });
}

function takesFocus(element: HTMLElement) {
  element.focus({ preventScroll: true });
  return document.activeElement === element;
}

/** Puts the focus on a part itself, where no key that is still on its way can press or type anything. */
function restIn(part: HTMLElement) {
  const lent = !part.hasAttribute("tabindex");
  const leave = () => {
    // The window has lost the keyboard, and will give it back here.
    if (document.activeElement === part) return;
    part.removeEventListener("blur", leave);
    delete part.dataset.resting;
    if (lent) part.removeAttribute("tabindex");
  };
  if (lent) part.tabIndex = -1;
  part.dataset.resting = "";
  part.addEventListener("blur", leave);
  if (takesFocus(part)) return true;
  leave();
  return false;
}

/** In a view of rows, the arrows should go on working. */
const rowsIn = (part: HTMLElement) =>
  part.localName === "main" ? null : part.querySelector<HTMLElement>("[role=tree], [role=log]");

function recover() {
  if (document.activeElement !== document.body) return;
  const latestFirst = [...places.values()].reverse();
  if (latestFirst[0]?.clicked && latestFirst[0].element.isConnected) return;
  for (const { element, regions } of latestFirst) {
    if (takesFocus(element)) return;
    const parts = regions
      .filter((part) => part.isConnected)
      .flatMap((part) => [rowsIn(part) ?? [], part].flat());
    if (parts.some(restIn)) return;
  }
  const main = document.querySelector("main");
  if (main && places.size > 0) restIn(main);
}

/** Brings a dropped focus back to what had it before a dialog, or else to the nearest part that is left. */
export function keepFocus(signal: AbortSignal) {
  let timer: ReturnType<typeof setTimeout> | undefined;
  const changes = new MutationObserver(() => {
    if (timer !== undefined || document.activeElement !== document.body) return;
    // What replaces it may be about to take the focus itself.
    timer = setTimeout(() => {
      timer = undefined;
      recover();
    });
  });
  changes.observe(document.body, { childList: true, subtree: true });
  window.addEventListener("focusin", notePlace, { capture: true, signal });
  window.addEventListener("pointerdown", notePlace, { capture: true, signal });
  signal.addEventListener("abort", () => changes.disconnect());
}
