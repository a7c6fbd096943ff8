import fc from "fast-check";
import { expect, test } from "vitest";
import { fromFrame, toFrame } from "./raw";

test("a message survives being written out as a frame", () => {
  const params = fc.oneof(fc.json(), fc.constantFrom("", '{"n":12345678901234567890}'));
  fc.assert(
    fc.property(fc.record({ method: fc.string({ minLength: 1 }), params }), (message) => {
      expect(fromFrame(toFrame(message))).toEqual(message);
    }),
    { seed: 1 },
  );
});

test("a notification has no id, and a frame is one line", () => {
  expect(toFrame({ method: "notifications/x", params: '{\n  "a": 1\n}\n' })).toBe(
    '{"jsonrpc":"2.0","method":"notifications/x","params":{ "a": 1 }}',
  );
});

test.each(['{"method":"ping"', "[]", "hello", ""])("%j is no message, and is kept", (text) => {
  expect(toFrame(fromFrame(text))).toBe(text);
});
