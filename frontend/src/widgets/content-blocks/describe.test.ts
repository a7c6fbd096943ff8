import { expect, test } from "vitest";
import { isDeclaredMarkdown, offersMarkdown } from "./describe";

test.each([
  "# Title",
  "a\n```go\nb\n```",
  "| a | b |\n|---|---|",
  "see [this](https://a.test)",
  "a **bold** word",
])("%j is offered as Markdown", (text) => expect(offersMarkdown({ text, mimeType: "" })).toBe(true));

test.each(["#include <a.h>", "2 ** 8 ** 2", "src/**/*.ts and lib/**", "rows[0](x)", "- one\n- two", ""])(
  "%j stays plain",
  (text) => expect(offersMarkdown({ text, mimeType: "" })).toBe(false),
);

test("only a stated type declares Markdown, whatever the look of the text", () => {
  expect(isDeclaredMarkdown({ mimeType: "" })).toBe(false);
  expect(isDeclaredMarkdown({ mimeType: "text/x-python" })).toBe(false);
  expect(isDeclaredMarkdown({ mimeType: "Text/Markdown; charset=utf-8" })).toBe(true);
  expect(offersMarkdown({ text: "plain", mimeType: "text/markdown" })).toBe(true);
});
