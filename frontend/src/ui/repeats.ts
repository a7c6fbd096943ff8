// The first click or key press often puts another control in its place: the next question, the next row.
// So repeats are dropped for the whole window, before any control sees them.
import { isTextField } from "./keys";

/** Props for a control that steps, adds or toggles, and so is meant to be pressed in quick succession. */
export const repeatable = { "data-repeatable": true };

/** Props for what appears under the keys and takes Enter for consent. A run of presses must begin in it. */
export const consenting = { "data-consenting": true };

/** Most toggles say what they are, and need no props. */
const repeatables = "[data-repeatable], button[aria-pressed], button[aria-expanded], summary";

const closest = ({ target }: Event, selector: string) =>
  target instanceof Element ? target.closest(selector) : null;

function drop(event: Event) {
  event.preventDefault();
  event.stopPropagation();
}

/** The repeatable control, if any, that took the first of the latest run of clicks. */
let firstClicked: Element | null = null;

/** A double click still selects a word and reaches `onDoubleClick`, which are other events. */
function dropRepeatedClick(event: MouseEvent) {
  const control = closest(event, repeatables);
  if (event.detail <= 1) firstClicked = control;
  else if (!control || control !== firstClicked) drop(event);
}

/** Whether a key carries something out, as opposed to typing or moving. */
function acts(press: KeyboardEvent): boolean {
  switch (press.key) {
    case "Escape":
      return true;
    case "Enter":
      return press.ctrlKey || press.metaKey || !closest(press, "textarea, [contenteditable]");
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

/** Presses closer than this are one run, as the clicks of a double click are. */
const doublePressMs = 500;

/** The latest run of Enter presses: where it began, and when it last went on. */
let enters: { beganIn: Element | null; lastAt: number } | undefined;

function endEnters() {
  enters = undefined;
}

function dropRepeatedEnter(press: KeyboardEvent) {
  if (press.key === "Control" || press.key === "Meta") return;
  if (press.key !== "Enter" || !acts(press)) return endEnters();
  const place = closest(press, "[data-consenting]");
  const now = Date.now();
  const beganIn = enters && Math.abs(now - enters.lastAt) < doublePressMs ? enters.beganIn : place;
  enters = { beganIn, lastAt: now };
  if (place && place !== beganIn) drop(press);
}

/** Makes a double click, a key that is held, and a double Enter that reaches a question, act once. */
export function dropRepeats(signal: AbortSignal) {
  const options = { capture: true, signal };
  window.addEventListener("click", dropRepeatedClick, options);
  window.addEventListener("auxclick", dropRepeatedClick, options);
  window.addEventListener("keydown", dropHeldKey, options);
  window.addEventListener("keydown", dropRepeatedEnter, options);
  window.addEventListener("pointerdown", endEnters, options);
}
