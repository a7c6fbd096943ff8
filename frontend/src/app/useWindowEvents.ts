import { useEffect } from "react";
import { api, onMenuChoice } from "@/api";
import { type ActionId, actionIds, actions, runAction, useHandlers } from "@/state/actions";
import { applyChanges } from "@/state/live";
import { saveNow } from "@/state/saving";
import { dropRepeats, isTextField, matchesKeys, toast, toastError } from "@/ui";
import { keepFocus } from "./keepFocus";

// A text field has its own undo, to which WebKitGTK gives no key.
const isForField = (id: ActionId) => (id === "undo" || id === "redo") && isTextField(document.activeElement);

const isCovered = () => document.querySelector("[role=dialog], [role=menu]") !== null;

function applies(id: ActionId, covered: boolean) {
  const offered = Boolean(useHandlers.getState()[id]?.length);
  return isForField(id) || (offered && (!covered || id.startsWith("zoom")));
}

/** Reports whether anything could carry the action out. */
function perform(id: ActionId): boolean {
  return isForField(id) ? document.execCommand(id) : applies(id, isCovered()) && runAction(id);
}

/** A quick call is over by then, and has changed nothing. */
const menuDelayMs = 60;

/** Greys out the native menus' items that do not apply. Typing sets nothing off here. */
function keepMenusTrue(signal: AbortSignal) {
  let due = false;
  let shown: string | undefined;
  let sent: Promise<unknown> = Promise.resolve();
  const update = () => {
    due = false;
    const covered = isCovered();
    const idle = actionIds.filter((id) => !applies(id, covered));
    if (idle.join() === shown) return;
    shown = idle.join();
    // One at a time, since calls can reach Go out of order.
    sent = sent.then(() => api.GreyOutMenuItems(idle)).catch(toastError);
  };
  const updateSoon = () => {
    if (!due) setTimeout(update, menuDelayMs);
    due = true;
  };
  const layers = new MutationObserver(updateSoon);
  layers.observe(document.body, { childList: true });
  window.addEventListener("focusin", updateSoon, { signal });
  window.addEventListener("focusout", updateSoon, { signal });
  signal.addEventListener("abort", useHandlers.subscribe(updateSoon));
  signal.addEventListener("abort", () => layers.disconnect());
  updateSoon();
}

/** The shortcuts that go on stepping while they are held. */
const stepping: ActionId[] = [
  "undo",
  "redo",
  "zoomIn",
  "zoomOut",
  "nextTab",
  "previousTab",
  "nextPane",
  "previousPane",
];

function runShortcut(event: KeyboardEvent) {
  if (event.defaultPrevented || event.isComposing) return;
  const id = actionIds.find((id) => {
    const { keys } = actions[id];
    return keys && matchesKeys(event, keys);
  });
  if (!id) return;
  // Even with nothing to do, neither the web view (Mod+R, Mod+P) nor macOS's menu may have the key.
  if (event.key !== "Escape") event.preventDefault();
  if (!event.repeat || stepping.includes(id)) perform(id);
}

// The menus are a moment behind the screen, and a field may have nothing to undo.
function runMenuChoice(chosen: string) {
  const id = actionIds.find((id) => id === chosen);
  if (id && !perform(id)) toast(`“${actions[id].title}” does not apply to what is on screen.`);
}

const linkAround = ({ target }: Event) => (target instanceof Element ? target.closest("a[href]") : null);

// A link that is followed would replace the whole window.
function openLinkOutside(event: MouseEvent) {
  const href = linkAround(event)?.getAttribute("href");
  if (typeof href !== "string") return;
  const handled = event.defaultPrevented;
  event.preventDefault();
  if (!handled && event.button < 2) api.OpenLink(href).catch(toastError);
}

// So would the web view's own menu for a link.
function refuseLinkMenu(event: MouseEvent) {
  if (linkAround(event)) event.preventDefault();
}

// So would a file or a link that is dropped anywhere but in a text field.
function refuseDrop(event: DragEvent) {
  const editable =
    event.target instanceof Element && event.target.closest("input, textarea, [contenteditable]");
  if (!editable || event.dataTransfer?.types.includes("Files")) event.preventDefault();
}

// No event tells of a flow that is behind a link, on a share or outside the chosen folder.
const rereadFlows = () => applyChanges([{ topic: "flows", callId: 0 }]);

export function useWindowEvents() {
  useEffect(() => onMenuChoice(runMenuChoice), []);
  useEffect(() => {
    const mounted = new AbortController();
    const options = { signal: mounted.signal };
    dropRepeats(mounted.signal);
    keepFocus(mounted.signal);
    keepMenusTrue(mounted.signal);
    window.addEventListener("keydown", runShortcut, options);
    window.addEventListener("click", openLinkOutside, options);
    window.addEventListener("auxclick", openLinkOutside, options);
    window.addEventListener("contextmenu", refuseLinkMenu, options);
    window.addEventListener("dragover", refuseDrop, options);
    window.addEventListener("drop", refuseDrop, options);
    window.addEventListener("blur", saveNow, options);
    window.addEventListener("focus", rereadFlows, options);
    window.addEventListener("pagehide", saveNow, options);
    return () => mounted.abort();
  }, []);
}
