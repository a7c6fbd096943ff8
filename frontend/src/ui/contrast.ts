/** Whether RGBA pixels would all but vanish on a theme's background, as a black glyph does on a dark one. */
export function vanishes(pixels: ArrayLike<number>, theme: "light" | "dark"): boolean {
  for (let at = 0; at < pixels.length; at += 4) {
    const [red = 0, green = 0, blue = 0, alpha = 0] = [0, 1, 2, 3].map((channel) => pixels[at + channel]);
    const standsOut = theme === "dark" ? Math.max(red, green, blue) > 96 : Math.min(red, green, blue) < 200;
    if (alpha > 64 && standsOut) return false;
  }
  return true;
}
