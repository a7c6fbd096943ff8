export interface Span {
  start: number;
  end: number;
}

/** Puts `text` in place of a span. */
export interface Edit extends Span {
  text: string;
}

export const applyEdit = (value: string, { start, end, text }: Edit) =>
  value.slice(0, start) + text + value.slice(end);

/**
 * The edit that led from one text to another. The texts alone can fit several: "[" typed over "[a]"
 * looks like "a]" deleted. Where the selection began, and where the caret is now, tell them apart.
 */
export function findEdit(before: string, after: string, selectionStart = before.length, caret = 0): Edit {
  const shortest = Math.min(before.length, after.length);
  const longestTail = Math.min(shortest, after.length - caret);
  let tail = 0;
  while (tail < longestTail && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  const longestHead = Math.min(shortest - tail, selectionStart);
  let head = 0;
  while (head < longestHead && before[head] === after[head]) head++;
  return { start: head, end: before.length - tail, text: after.slice(head, after.length - tail) };
}

/** A value as a text box holds it, with "\n" for every kind of line break. */
export const asShown = (value: string) => value.replace(/\r\n?/g, "\n");

/** Where a span of the shown text lies in the value, whose "\r\n" is shown as one character. */
export function spanInValue(value: string, shown: Span): Span {
  const offsetOf = (shownOffset: number) => {
    let offset = 0;
    for (let passed = 0; passed < shownOffset; passed++) offset += value.startsWith("\r\n", offset) ? 2 : 1;
    return offset;
  };
  return { start: offsetOf(shown.start), end: offsetOf(shown.end) };
}

/** Typed text, with the kind of line break that the value has already. */
export function withBreaksOf(value: string, typed: string) {
  if (value.includes("\r\n")) return typed.replaceAll("\n", "\r\n");
  const hasOnlyCR = value.includes("\r") && !value.includes("\n");
  return hasOnlyCR ? typed.replaceAll("\n", "\r") : typed;
}

export const hasLineBreak = (value: string) => /[\r\n]/.test(value);

/** Keeps an edit from putting "\r" before "\n", which would make one line break of two. */
export function keepBreaksApart(value: string, edit: Edit): Edit {
  const head = value.slice(0, edit.start);
  let { text } = edit;
  if (head.endsWith("\r") && text.startsWith("\n")) text = `\r${text}`;
  if ((text || head).endsWith("\r") && value[edit.end] === "\n") text = `${text}\n`;
  return { ...edit, text };
}
