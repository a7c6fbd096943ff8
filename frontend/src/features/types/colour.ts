import type { Page } from "@/api";

type Token = Page["rows"][number]["tokens"][number];

// A string, a member's name or a keyword, in the order of `kinds`.
const words =
  /("(?:\\.|[^"\\])*")|([\p{L}\p{N}_$]+(?=\??[:(]))|\b(export|import|interface|type|const|function|return|async|await|string|number|boolean|null|unknown|never|true|false)\b/u;
const kinds = ["text", "string", "key", "keyword"] as const;

const codeTokens = (text: string): Token[] =>
  text
    .split(words)
    .flatMap((piece, at) =>
      piece || at === 0 ? [{ kind: kinds[at % kinds.length] ?? "text", text: piece ?? "" }] : [],
    );

/** Colours generated TypeScript, whose comments always have their lines to themselves. */
export function colour(page: Page): Page {
  if (page.json) return page;
  // A page may start within a wrapped line, and those are nearly all comments.
  let inComment = true;
  const rows = page.rows.map((row) => {
    const text = row.tokens.map((token) => token.text).join("");
    if (row.line) inComment = /^\s*(\/[/*]|\*)/.test(text);
    // A row that starts with text is laid out as text.
    const comment: Token[] = [
      { kind: "text", text: "" },
      { kind: "punctuation", text },
    ];
    return { ...row, tokens: inComment ? comment : codeTokens(text) };
  });
  return { ...page, rows };
}
