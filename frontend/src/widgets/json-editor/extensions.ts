import { closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { history, historyKeymap, standardKeymap } from "@codemirror/commands";
import { json } from "@codemirror/lang-json";
import { bracketMatching, HighlightStyle, indentOnInput, syntaxHighlighting } from "@codemirror/language";
import { EditorView, highlightSpecialChars, keymap, lineNumbers } from "@codemirror/view";
import { tags } from "@lezer/highlight";

const colors = HighlightStyle.define([
  { tag: tags.propertyName, color: "var(--color-code-key)" },
  { tag: tags.string, color: "var(--color-code-string)" },
  { tag: tags.number, color: "var(--color-code-number)" },
  { tag: [tags.bool, tags.null], color: "var(--color-code-literal)" },
  { tag: tags.punctuation, color: "var(--color-faint)" },
]);

const theme = EditorView.theme({
  "&": { height: "100%" },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { fontFamily: "inherit", lineHeight: "20px" },
  ".cm-content": { padding: "12px 0", caretColor: "var(--color-ink)" },
  ".cm-gutters": { background: "transparent", border: "none", color: "var(--color-faint)" },
  "&.cm-focused .cm-gutters": { boxShadow: "inset 2px 0 var(--color-accent)" },
  ".cm-lineNumbers .cm-gutterElement": { minWidth: "36px", padding: "0 8px" },
  ".cm-placeholder": { color: "var(--color-faint)" },
  "&.cm-focused .cm-matchingBracket": { background: "var(--color-selected)" },
  "&.cm-focused .cm-nonmatchingBracket": { background: "var(--color-danger-soft)" },
});

export const jsonEditing = [
  json(),
  history(),
  lineNumbers(),
  bracketMatching(),
  closeBrackets(),
  indentOnInput(),
  highlightSpecialChars(),
  syntaxHighlighting(colors),
  theme,
  EditorView.lineWrapping,
  // Not the default keymap, which takes Mod+Enter, Escape and Mod+/ from the window.
  keymap.of([...closeBracketsKeymap, ...standardKeymap, ...historyKeymap]),
];
