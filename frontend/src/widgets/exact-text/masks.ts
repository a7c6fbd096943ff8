import { applyEdit, type Edit, type Span } from "@/ui/textEdits";

// The same as wire.MaskPattern in Go.
const maskPattern = /(\[masked:[\w.~-]+\])/g;

/** The texts in a value that stand for saved secrets. */
export const masksIn = (value: string): string[] => value.match(maskPattern) ?? [];

export const isMask = (value: string) => masksIn(value)[0] === value;

/** A value in pieces, of which every second one is a mask. */
export const splitAtMasks = (value: string) => value.split(maskPattern);

/** Whether a mask that `before` has is missing from `after`. */
export function losesMask(before: string, after: string): boolean {
  const count = (value: string, mask: string) => value.split(mask).length;
  return masksIn(before).some((mask) => count(after, mask) < count(before, mask));
}

/** Widens a span over the whole of each mask that it reaches into. */
export function overWholeMasks(value: string, { start, end }: Span): Span {
  for (const match of value.matchAll(maskPattern)) {
    const maskEnd = match.index + match[0].length;
    if (match.index < start && start < maskEnd) start = match.index;
    if (match.index < end && end < maskEnd) end = maskEnd;
  }
  return { start, end };
}

/** Makes an edit that would break a mask replace all of it. */
export function keepMasksWhole(value: string, edit: Edit): Edit {
  if (!losesMask(value, applyEdit(value, edit))) return edit;
  return { ...overWholeMasks(value, edit), text: edit.text };
}
