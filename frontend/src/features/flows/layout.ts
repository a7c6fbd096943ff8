export interface Box {
  height: number;
  /** Where the file has it. */
  place?: number[];
  /** The positions in the list of the steps that feed it. */
  feeders: number[];
}

export interface Point {
  x: number;
  y: number;
}

export const nodeWidth = 248;
const gap = { x: 56, y: 48 };
const usualRow = 3;
const longestRow = 8;

/** Steps in the order that they run, read like text. A row grows longer sooner than break a wire. */
function inRows(boxes: Box[]): Point[] {
  const usual = Math.max(usualRow, Math.min(longestRow, Math.floor(Math.sqrt(boxes.length))));
  let [first, y, bottom] = [0, 0, 0];
  return boxes.map(({ height, feeders }, at) => {
    const wired = feeders.some((feeder) => feeder >= first);
    if (at - first >= (wired ? longestRow : usual)) [first, y] = [at, bottom + gap.y];
    bottom = Math.max(bottom, y + height);
    return { x: (at - first) * (nodeWidth + gap.x), y };
  });
}

export const overlap = (a: Point & { height: number }, b: Point & { height: number }) =>
  Math.abs(a.x - b.x) < nodeWidth && a.y < b.y + b.height && b.y < a.y + a.height;

/** Where each step goes. A placed step keeps its slot empty, so that moving one leaves the rest still. */
export function layOut(boxes: Box[]): Point[] {
  const placed = boxes.map(({ place, height }) => place && { x: place[0] ?? 0, y: place[1] ?? 0, height });
  const taken = placed.filter((box) => box !== undefined);
  return inRows(boxes).map((slot, at) => {
    const box = placed[at] ?? { ...slot, height: boxes[at]?.height ?? 0 };
    if (!placed[at]) {
      const blocker = () => taken.find((other) => overlap(box, other));
      for (let other = blocker(); other; other = blocker()) box.y = other.y + other.height + gap.y;
      taken.push(box);
    }
    return { x: box.x, y: box.y };
  });
}
