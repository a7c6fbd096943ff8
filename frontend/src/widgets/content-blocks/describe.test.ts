import { expect, test } from "vitest";
import { isMarkdown } from "./describe";

test.each([
  "# Title",
  "a\n```go\nb\n```",
  "| a | b |\n|---|---|",
  "see [this](https://a.test)",
  "a **bold** word",
])("%j is taken for Markdown", (text) => expect(isMarkdown({ text, mimeType: "" })).toBe(true));

test.each(["#include <a.h>", "2 ** 8 ** 2", "src/**/*.ts and lib/**", "rows[0](x)", "- one\n- two", ""])(
  "%j stays plain",
  (text) => expect(isMarkdown({ text, mimeType: "" })).toBe(false),
);

test("a stated type wins over the look of the text", () => {
  expect(isMarkdown({ text: "# a comment", mimeType: "text/x-python" })).toBe(false);
  expect(isMarkdown({ text: "plain", mimeType: "text/markdown; charset=utf-8" })).toBe(true);
});
