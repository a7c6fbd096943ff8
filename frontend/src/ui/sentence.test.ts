import { expect, test } from "vitest";
import { sentenceCase } from "./sentence";

test.each([
  ["the server exited with code 1", true],
  ["no such file", true],
  ["/tmp/flows is a file, not a folder", false],
  ["notes.flow.yaml:3: unknown key", false],
  ["a.flow.yaml belongs to a project", false],
  ["github lists no tool", false],
  ["npx was not found", false],
])("whether %j gets a capital is %s", (message, capital) => {
  expect(sentenceCase(message) !== "").toBe(capital);
});
