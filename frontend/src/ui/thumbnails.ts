import { vanishes } from "./contrast";

/** Where a server's icon is, and the theme that it is drawn on. */
export interface Picture {
  src: string;
  theme: "light" | "dark";
}

/** An icon drawn once at a small size, so that a row costs the same whatever the server sent. */
export interface Thumbnail {
  url: string;
  inverted: boolean;
}

const side = 48;
const mostKept = 4000;
const restMs = 120;

/** By `src`; null for an icon that cannot be shown. */
export const thumbnails = new Map<string, Thumbnail | null>();

async function draw({ src, theme }: Picture): Promise<Thumbnail | null> {
  const image = new Image();
  await new Promise((onload, onerror) => Object.assign(image, { onload, onerror, src }));
  const canvas = Object.assign(document.createElement("canvas"), { width: side, height: side });
  const context = canvas.getContext("2d", { willReadFrequently: true });
  if (!context) return null;
  const ratio = image.naturalWidth / image.naturalHeight || 1;
  const [width, height] = [side * Math.min(1, ratio), side / Math.max(1, ratio)];
  context.imageSmoothingQuality = "high";
  context.drawImage(image, (side - width) / 2, (side - height) / 2, width, height);
  return { url: canvas.toDataURL(), inverted: vanishes(context.getImageData(0, 0, side, side).data, theme) };
}

const waiting = new Set<{ picture: Picture; onReady: () => void }>();
let timer: ReturnType<typeof setTimeout> | undefined;

// One at a time, so that a key or the wheel never waits behind a screenful.
async function drawWaiting() {
  const mine = timer;
  for (const wanted of waiting) {
    if (timer !== mine) return;
    const { src } = wanted.picture;
    if (!thumbnails.has(src)) thumbnails.set(src, await draw(wanted.picture).catch(() => null));
    const [oldest = ""] = thumbnails.keys();
    if (thumbnails.size > mostKept) thumbnails.delete(oldest);
    waiting.delete(wanted);
    wanted.onReady();
  }
}

/** Makes a thumbnail once rows have stopped coming, as they do in scrolling and filtering. Returns the way to take that back. */
export function wantThumbnail(picture: Picture, onReady: () => void) {
  const wanted = { picture, onReady };
  waiting.add(wanted);
  clearTimeout(timer);
  timer = setTimeout(drawWaiting, restMs);
  return () => void waiting.delete(wanted);
}
