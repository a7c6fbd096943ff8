import type { Point } from "@/state/dragging";

export interface Box {
  height: number;
  /** Where the file has it. */
  place?: number[];
  /** The positions in the list of the steps that feed it. */
  feeders: number[];
}

type Spot = Point & { height: number };

export const nodeWidth = 248;
export const gap = { x: 56, y: 48 };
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

export const overlap = (a: Spot, b: Spot) =>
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

/** Whether a third step is in the way of a wire from one step to another on its right. */
export function standsBetween(spots: Spot[], from: number, to: number): boolean {
  const [a, b] = [spots[from], spots[to]];
  if (!a || !b) return false;
  const [top, bottom] = [Math.min(a.y, b.y), Math.max(a.y + a.height, b.y + b.height)];
  return spots.some(({ x, y, height }) => a.x < x && x < b.x && y < bottom && top < y + height);
}

/** An SVG path from one port to another along a level lane, with rounded corners. */
export function detour(from: Point, to: Point, lane: number): string {
  const [out, back] = [from.x + gap.x / 3, to.x - gap.x / 3];
  const corners = [
    { x: out, y: from.y },
    { x: out, y: lane },
    { x: back, y: lane },
    { x: back, y: to.y },
  ];
  const near = (corner: Point, other: Point) => {
    const step = (distance: number) => Math.max(-10, Math.min(10, distance / 2));
    return `${corner.x + step(other.x - corner.x)},${corner.y + step(other.y - corner.y)}`;
  };
  const turns = corners.map(
    (corner, at) =>
      `L${near(corner, corners[at - 1] ?? from)} Q${corner.x},${corner.y} ${near(corner, corners[at + 1] ?? to)}`,
  );
  return `M${from.x},${from.y} ${turns.join(" ")} L${to.x},${to.y}`;
}
