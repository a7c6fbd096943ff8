/** The extension's style variables, by the colour of ours that each takes. */
const colours = {
  canvas: ["background-primary"],
  panel: ["background-secondary"],
  hover: ["background-tertiary", "background-disabled"],
  ink: ["text-primary", "background-inverse"],
  muted: ["text-secondary"],
  faint: ["text-tertiary", "text-disabled"],
  "on-accent": ["text-inverse"],
  "line-strong": ["border-primary"],
  line: ["border-secondary", "border-tertiary"],
  accent: ["text-info", "border-info", "ring-primary"],
  "accent-soft": ["background-info"],
  danger: ["text-danger", "border-danger"],
  "danger-soft": ["background-danger"],
  ok: ["text-success", "border-success"],
  "ok-soft": ["background-success"],
  warn: ["text-warning", "border-warning"],
  "warn-soft": ["background-warning"],
};

export const darkSystem = matchMedia("(prefers-color-scheme: dark)");

export const currentTheme = () =>
  ["light", "dark"].find((theme) => theme === document.documentElement.dataset.theme) ??
  (darkSystem.matches ? "dark" : "light");

/** What an app is told of its surroundings. */
export function hostContext(width: number, height: number, fullscreen: boolean): string {
  const probe = document.body.appendChild(document.createElement("span"));
  const variables = Object.entries(colours).flatMap(([ours, theirs]) => {
    probe.style.color = `var(--color-${ours})`;
    const { color } = getComputedStyle(probe);
    return theirs.map((name) => [`--color-${name}`, color]);
  });
  probe.remove();
  // navigator.language can be "C", on which an app's Intl would throw.
  const { locale, timeZone } = Intl.DateTimeFormat().resolvedOptions();
  return JSON.stringify({
    theme: currentTheme(),
    styles: { variables: Object.fromEntries(variables) },
    // Inline, an app may be as tall as it likes, and the pane scrolls.
    containerDimensions: fullscreen ? { width, height } : { width },
    locale,
    timeZone,
    deviceCapabilities: { hover: true, touch: navigator.maxTouchPoints > 0 },
  });
}
