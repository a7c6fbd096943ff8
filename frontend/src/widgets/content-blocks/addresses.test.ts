import { expect, test } from "vitest";
import { splitAtAddresses } from "./addresses";

test.each([
  ["See https://a.example/x?y=1.", ["https://a.example/x?y=1"]],
  [
    "(http://a.example/b) and https://a.example/c_(d), too",
    ["http://a.example/b", "https://a.example/c_(d)"],
  ],
  ['{"url":"http://[::1]:80/x"}', ["http://[::1]:80/x"]],
  ["file:///etc/hosts javascript:alert(1) https://", []],
])("finds the web addresses in %j and loses no text", (text, addresses) => {
  const pieces = splitAtAddresses(text);
  expect(pieces.filter((_, at) => at % 2 === 1)).toEqual(addresses);
  expect(pieces.join("")).toBe(text);
});
