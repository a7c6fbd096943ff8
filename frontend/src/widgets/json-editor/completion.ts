import {
  acceptCompletion,
  autocompletion,
  type CompletionSource,
  insertCompletionText,
} from "@codemirror/autocomplete";
import { EditorView, keymap } from "@codemirror/view";
import type { Complete } from "./Editor";

const theme = EditorView.theme({
  ".cm-tooltip.cm-tooltip-autocomplete": {
    background: "var(--color-raised)",
    border: "1px solid var(--color-line-strong)",
    borderRadius: "8px",
    padding: "4px",
    "& > ul": { fontFamily: "inherit", maxHeight: "240px" },
    "& > ul > li": { display: "flex", gap: "16px", padding: "4px 8px", borderRadius: "6px" },
    "& > ul > li[aria-selected]": { background: "var(--color-selected)", color: "inherit" },
  },
  ".cm-completionMatchedText": { textDecoration: "none", color: "var(--color-accent)" },
  ".cm-completionDetail": { marginLeft: "auto", fontStyle: "normal", color: "var(--color-faint)" },
});

export function completion(complete: Complete) {
  const source: CompletionSource = (context) => {
    // After a comma or a brace Enter must start a line, so the list waits for a word or a quote.
    if (!context.explicit && !context.matchBefore(/["\p{L}\p{N}_./-]$/u)) return null;
    const text = context.state.doc.toString();
    const found = complete(text, context.pos);
    if (!found) return null;
    const { from, to, options } = found;
    const typed = text.slice(from, context.pos);
    if (!context.explicit && options.some(({ label }) => label === typed)) return null;
    return {
      from,
      options: options.map((option) => ({
        ...option,
        // A single letter matches only at a label's start, where the quote would be.
        ...(!typed.startsWith('"') && { label: option.label.replace(/^"/, ""), displayLabel: option.label }),
        // What follows the cursor is replaced too, but must not be matched.
        apply: (view, _, start, end) =>
          view.dispatch(
            insertCompletionText(view.state, option.apply ?? option.label, start, end + to - context.pos),
          ),
      })),
    };
  };
  return [
    autocompletion({ override: [source], icons: false }),
    keymap.of([{ key: "Tab", run: acceptCompletion }]),
    theme,
  ];
}
