// The first click or key press often puts another control in its place: the next question, the next row.
// So repeats are dropped for the whole window, before any control sees them.
import { isTextField } from "./keys";

/** Props for a control that is meant to be pressed in quick succession, such as Next match. */
export const repeatable = { "data-repeatable": true };

const isWithin = ({ target }: Event, selector: string) =>
  target instanceof Element && target.closest(selector) !== null;

function drop(event: Event) {
  event.preventDefault();
  event.stopPropagation();
}

/** A double click still selects a word and reaches `onDoubleClick`, which are other events. */
function dropRepeatedClick(event: MouseEvent) {
  if (event.detail > 1 && !isWithin(event, "[data-repeatable]")) drop(event);
}

/** Whether a key carries something out, as opposed to typing or moving. */
function acts(press: KeyboardEvent): boolean {
  switch (press.key) {
    case "Escape":
      return true;
    case "Enter":
      return press.ctrlKey || press.metaKey || !isWithin(press, "textarea, [contenteditable]");
    case "Backspace":
    case "Delete":
      return !isTextField(press.target);
    default:
      return false;
  }
}

function dropHeldKey(press: KeyboardEvent) {
  if (press.repeat && acts(press)) drop(press);
}

/** Makes a double click, and a key that is held, act once. */
export function dropRepeats(signal: AbortSignal) {
  const options = { capture: true, signal };
  window.addEventListener("click", dropRepeatedClick, options);
  window.addEventListener("auxclick", dropRepeatedClick, options);
  window.addEventListener("keydown", dropHeldKey, options);
}
