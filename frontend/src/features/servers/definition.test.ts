import { expect, test } from "vitest";
import { blankServer, tidy } from "./definition";

test("only a value that was edited is trimmed", () => {
  const oauth = { ...blankServer.oauth, assertion: "signed\r\n" };
  const saved = { ...blankServer, transport: "http" as const, roots: ["/notes "], oauth };
  expect(tidy(saved, saved)).toEqual(saved);
  expect(tidy({ ...saved, url: "https://shop.example/mcp\n" }, saved).url).toBe("https://shop.example/mcp");
});

test("a header loses the line break that was copied with it", () => {
  const headers = [{ name: "X-Key", value: "abc\r\n" }];
  const server = { ...blankServer, transport: "http" as const, headers };
  expect(tidy(server, blankServer).headers).toEqual([{ name: "X-Key", value: "abc" }]);
});
