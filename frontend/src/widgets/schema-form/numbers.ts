import { type Json, parseJson } from "./json";

const written = /^(?:\+|(-))?(?=\.?\d)0*(\d*)(?:\.(\d*))?([eE][+-]?\d+)?$/;

/** What the text in a number's box stands for: null, or a number as people write it, such as `.5` or `+007`. No digit is rounded. */
export function readNumber(text: string): Json | undefined {
  const trimmed = text.trim();
  if (trimmed === "null") return parseJson(trimmed);
  const [matched, sign = "", whole, fraction, exponent = ""] = written.exec(trimmed) ?? [];
  return matched
    ? parseJson(`${sign}${whole || "0"}${fraction ? `.${fraction}` : ""}${exponent}`)
    : undefined;
}
