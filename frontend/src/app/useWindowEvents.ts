import { useEffect } from "react";
import { api } from "@/api";
import { actionIds, actions, runAction } from "@/state/actions";
import { saveNow } from "@/state/saving";
import { isTextField, matchesKeys, toastError } from "@/ui";

function runShortcut(event: KeyboardEvent) {
  if (event.defaultPrevented || event.isComposing) return;
  const id = actionIds.find((id) => {
    const { keys } = actions[id];
    return keys && matchesKeys(event, keys);
  });
  // A text field has its own undo.
  if (!id || ((id === "undo" || id === "redo") && isTextField(event.target))) return;
  // Even with nothing to do, the web view must not take Mod+R for a reload or Mod+P for printing.
  if (event.ctrlKey || event.metaKey) event.preventDefault();
  if (!document.querySelector("[role=dialog], [role=menu]")) runAction(id);
}

// A link that is followed would replace the whole window.
function openLinkOutside(event: MouseEvent) {
  const href = event.target instanceof Element && event.target.closest("a[href]")?.getAttribute("href");
  if (typeof href !== "string") return;
  const handled = event.defaultPrevented;
  event.preventDefault();
  if (!handled && event.button < 2) api.OpenLink(href).catch(toastError);
}

// So would a file or a link that is dropped anywhere but in a text field.
function refuseDrop(event: DragEvent) {
  const editable =
    event.target instanceof Element && event.target.closest("input, textarea, [contenteditable]");
  if (!editable || event.dataTransfer?.types.includes("Files")) event.preventDefault();
}

export function useWindowEvents() {
  useEffect(() => {
    const mounted = new AbortController();
    const options = { signal: mounted.signal };
    window.addEventListener("keydown", runShortcut, options);
    window.addEventListener("click", openLinkOutside, options);
    window.addEventListener("auxclick", openLinkOutside, options);
    window.addEventListener("dragover", refuseDrop, options);
    window.addEventListener("drop", refuseDrop, options);
    window.addEventListener("blur", saveNow, options);
    window.addEventListener("pagehide", saveNow, options);
    return () => mounted.abort();
  }, []);
}
