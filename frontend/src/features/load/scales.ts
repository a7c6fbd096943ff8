/** A latency to three digits, as its number and its unit. */
export function latencyParts(ms: number): [string, string] {
  const [value, unit] = ms >= 999.5 ? [ms / 1000, "s"] : [ms, "ms"];
  return [value.toFixed(value < 0.9995 ? 3 : value < 9.995 ? 2 : value < 99.95 ? 1 : 0), unit];
}

export const formatLatency = (ms: number) => latencyParts(ms).join(" ");

/** A tick's label, with no trailing zeros. */
export function formatTick(ms: number): string {
  const [value, unit] = ms >= 1000 ? [ms / 1000, "s"] : [ms, "ms"];
  return value === 0 ? "0" : `${Number(value.toPrecision(6))} ${unit}`;
}

/** The least of 1, 2 or 5 times a power of ten that reaches a value. */
export function roundUp(value: number): number {
  const power = 10 ** Math.floor(Math.log10(value));
  return power * ([1, 2, 5].find((step) => step * power >= value) ?? 10);
}

/** Round values within a range, evenly spaced, and at most one more than `steps`. */
export function linearTicks(from: number, to: number, steps: number): number[] {
  if (!(to > from)) return [from];
  const step = roundUp((to - from) / steps);
  const first = Math.ceil(from / step);
  return Array.from({ length: Math.floor(to / step) - first + 1 }, (_, i) => (first + i) * step);
}

/** Round values for a logarithmic axis, as many as fit. */
export function logTicks(from: number, to: number, most: number): number[] {
  if (to / from < 5) return linearTicks(from, to, most - 1);
  const powers = Array.from({ length: 11 }, (_, i) => 10 ** (i - 3));
  const within = (steps: number[]) =>
    powers.flatMap((power) => steps.map((step) => step * power)).filter((at) => at >= from && at <= to);
  return [within([1, 2, 5]), within([1, 3])].find((ticks) => ticks.length <= most) ?? within([1]);
}

/** Moves ascending positions as little as it takes to keep them a gap apart and within the bounds. */
export function spreadOut(positions: number[], gap: number, least: number, most: number): number[] {
  let floor = least;
  return positions.map((position, i) => {
    const placed = Math.min(Math.max(position, floor), most - gap * (positions.length - 1 - i));
    floor = placed + gap;
    return placed;
  });
}

/** A percentage that is never rounded to none or to all. */
export function shareText(part: number, all: number): string {
  const share = (100 * part) / all;
  if (share < 0.1) return "<0.1%";
  if (share > 99.9 && part < all) return ">99.9%";
  return `${Number(share.toFixed(1))}%`;
}
