/** Shortcuts are written "Mod+Shift+K", where Mod is Command on a Mac and Control elsewhere. */

const onMac = typeof navigator !== "undefined" && navigator.platform.startsWith("Mac");

const glyphs: Record<string, string> = {
  Enter: "↵",
  Escape: "Esc",
  ArrowUp: "↑",
  ArrowDown: "↓",
  ArrowLeft: "←",
  ArrowRight: "→",
  ...(onMac ? { Mod: "⌘", Ctrl: "⌃", Shift: "⇧", Alt: "⌥" } : { Mod: "Ctrl" }),
};

export function formatKeys(keys: string): string {
  return keys
    .split("+")
    .map((key) => glyphs[key] ?? key)
    .join(" ");
}

type KeyPress = Pick<KeyboardEvent, "key" | "code" | "ctrlKey" | "metaKey" | "shiftKey" | "altKey">;

export function matchesKeys(press: KeyPress, keys: string, mac = onMac): boolean {
  const parts = keys.split("+").map((part) => (part === "Mod" ? (mac ? "Meta" : "Ctrl") : part));
  const key = parts.at(-1) ?? "";
  // The physical key stands in where the layout has no Latin letter, and for GTK's nameless Shift+Tab.
  const physical = !/^[ -~]$/.test(press.key) && (press.code === key || press.code === `Key${key}`);
  // Some layouts need Shift to type a symbol at all.
  const symbol = /^[^\w]$/.test(key);
  // "+" shares a key with "=" on some layouts, and is the easier one to type on the others.
  const typed = press.key === "+" ? "=" : press.key;
  return (
    (typed.toLowerCase() === key.toLowerCase() || physical) &&
    press.ctrlKey === parts.includes("Ctrl") &&
    press.metaKey === parts.includes("Meta") &&
    press.altKey === parts.includes("Alt") &&
    (symbol || press.shiftKey === parts.includes("Shift"))
  );
}

/** Takes Enter for `run`, once however long it is held. */
export function runOnEnter(press: KeyboardEvent, run: () => void) {
  if (!matchesKeys(press, "Enter") || press.isComposing) return;
  press.preventDefault();
  if (!press.repeat) run();
}

/** Whether keys pressed on it are typing. */
export const isTextField = (target: EventTarget | null) =>
  target instanceof Element &&
  target.matches("textarea, [contenteditable], input:not([type=checkbox], [type=radio], [type=file])");

/** A key handler that takes Escape for `run`, so that it does not also cancel a call or close a dialog. */
export const onEscape = (run: () => void) => (press: Pick<KeyboardEvent, "key" | "preventDefault">) => {
  if (press.key !== "Escape") return;
  press.preventDefault();
  run();
};
