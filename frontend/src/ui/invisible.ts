/** Text, or a run of characters that would not show. */
export interface Stretch {
  text: string;
  hidden: boolean;
  at: number;
}

const unseen = String.raw`(?![\t\n\r\u0600-\u0605\u06dd\u070f\u0890\u0891\u08e2])[\p{Cc}\p{Cf}\p{Zl}\p{Zp}\p{DI}]`;
const seen = String.raw`(?![\0-\x7f]|\p{DI})[\p{L}\p{M}\p{N}\p{P}\p{S}]`;

// Where such characters do their ordinary work: in flags, keycaps, emoji, and scripts that join or have no spaces.
const ordinary = [
  String.raw`\u{1f3f4}[\u{e0030}-\u{e0039}\u{e0061}-\u{e007a}]{3,6}\u{e007f}`,
  String.raw`[0-9#*]\ufe0f`,
  String.raw`[\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]\u200b`,
  String.raw`${seen}(?:\p{VS}\u200d?|[\u200c\u200d])`,
].join("|");

const mayHide = /[^\t\n\r -~]/;
const rightToLeft =
  /(?=\p{L})[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\u{10800}-\u{10fff}\u{1e800}-\u{1efff}]/u;
// An override is not among these: it reorders letters, which no language needs.
const directionHints = /^[\u061c\u200e\u200f\u202a-\u202c\u2066-\u2069]{1,4}$/;
let pattern: RegExp | undefined;

/** Splits text around its invisible and direction-changing characters. */
export function stretches(text: string): Stretch[] {
  const found: Stretch[] = [];
  let done = 0;
  if (mayHide.test(text)) {
    pattern ??= new RegExp(`${ordinary}|((?:${unseen})+)`, "gu");
    const mixesDirections = rightToLeft.test(text);
    for (const { 1: run, index } of text.matchAll(pattern)) {
      if (!run || (mixesDirections && directionHints.test(run))) continue;
      if (index > done) found.push({ text: text.slice(done, index), hidden: false, at: done });
      found.push({ text: run, hidden: true, at: index });
      done = index + run.length;
    }
  }
  if (done < text.length) found.push({ text: text.slice(done), hidden: false, at: done });
  return found;
}

const mostNamed = 3;

/** Names a hidden run. Tag characters mirror ASCII and a model reads them, so they are spelled out. */
export function nameOfHidden(run: string): string {
  const codes = Array.from(run, (character) => character.codePointAt(0) ?? 0);
  const tags = codes.filter((code) => code >= 0xe0020 && code < 0xe007f);
  if (tags.length > 1) return `hidden: ${tags.map((code) => String.fromCharCode(code - 0xe0000)).join("")}`;
  const names = codes
    .slice(0, mostNamed)
    .map((code) => `U+${code.toString(16).toUpperCase().padStart(4, "0")}`);
  return names.join(" ") + (codes.length > mostNamed ? ` and ${codes.length - mostNamed} more` : "");
}

/** The same marks for a place that takes only a string, such as a tooltip or an option. */
export function visibleText(text: string): string {
  return stretches(text)
    .map((stretch) => (stretch.hidden ? `‹${nameOfHidden(stretch.text)}›` : stretch.text))
    .join("");
}
