import { useEffect } from "react";
import { api, onMenuChoice } from "@/api";
import { type ActionId, actionIds, actions, runAction } from "@/state/actions";
import { applyChanges } from "@/state/live";
import { saveNow } from "@/state/saving";
import { dropRepeats, isTextField, matchesKeys, toast, toastError } from "@/ui";

/** Reports whether anything could carry the action out. */
function perform(id: ActionId): boolean {
  // A text field has its own undo, to which WebKitGTK gives no key.
  if ((id === "undo" || id === "redo") && isTextField(document.activeElement))
    return document.execCommand(id);
  const covered = document.querySelector("[role=dialog], [role=menu]") !== null;
  return (!covered || id.startsWith("zoom")) && runAction(id);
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

// Wails cannot grey an item out once the menus are up.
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
