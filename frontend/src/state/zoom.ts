import { api } from "@/api";
import { toastError } from "@/ui";
import { useLayout } from "./layout";

const levels = [67, 80, 90, 100, 110, 125, 150, 175, 200];

let applied: Promise<unknown> = Promise.resolve();

/** Draws the page at a size in percent, and remembers it. */
export function setZoom(zoom: number) {
  useLayout.setState({ zoom });
  // One at a time, since calls can reach Go out of order.
  applied = applied
    .then(() => api.Zoom(zoom / 100))
    .then((native) => native || document.documentElement.style.setProperty("--zoom", String(zoom / 100)))
    .catch(toastError);
  return applied;
}

export function stepZoom(step: 1 | -1) {
  const next = levels[levels.indexOf(useLayout.getState().zoom) + step];
  if (next) void setZoom(next);
}

export async function restoreZoom() {
  const { zoom } = useLayout.getState();
  if (zoom !== 100) await setZoom(levels.includes(zoom) ? zoom : 100);
}
