import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { type Json, jsonString, memberOf, membersOf, parseJson, printJson } from "./json";
import { childPointer, setAt } from "./pointer";

const seeded = { seed: 20270102, numRuns: 300 };

const number = fc.oneof(
  fc.constantFrom("1.0", "-0", "1E+2", "0.10", "9007199254740993", "1e999"),
  fc.bigInt().map(String),
);
const string = fc.oneof(
  fc.constantFrom('"\\u00e9"', '"\\/"', '"__proto__"', '"2"', '"1"', '"a/b~"', '""', '"\\ud800"'),
  fc.string({ unit: "binary" }).map((text) => JSON.stringify(text)),
);
const commas = (lists: string[][]) => lists.flatMap((tokens, at) => (at ? [",", ...tokens] : tokens));

/** JSON as a list of tokens, which lets a test compare everything but whitespace. */
const tokens = fc.letrec<{ value: string[]; array: string[]; object: string[] }>((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    fc.oneof(number, string, fc.constantFrom("true", "false", "null")).map((token) => [token]),
    tie("array"),
    tie("object"),
  ),
  array: fc.array(tie("value"), { maxLength: 4 }).map((items) => ["[", ...commas(items), "]"]),
  object: fc
    .array(fc.tuple(string, tie("value")), { maxLength: 5 })
    .map((members) => ["{", ...commas(members.map(([key, value]) => [key, ":", ...value])), "}"]),
}));

const compact = (json: Json | undefined) =>
  json && printJson(json).replace(/("(?:[^"\\]|\\[\s\S])*")|\s+/g, "$1");

describe("lossless JSON", () => {
  test("parsing and printing change nothing but whitespace", () => {
    fc.assert(
      fc.property(tokens.value, fc.constantFrom("", " ", "\r\n\t"), (parts, gap) => {
        expect(compact(parseJson(parts.join(gap)))).toBe(parts.join(""));
      }),
      seeded,
    );
  });

  test("an edit leaves every other member as it was", () => {
    fc.assert(
      fc.property(tokens.object, string, tokens.value, (object, keyText, valueParts) => {
        const key: string = JSON.parse(keyText);
        const before = parseJson(object.join(""));
        const edited = setAt(before, childPointer("", key), parseJson(valueParts.join("")));
        const after = parseJson(edited && printJson(edited));
        const others = (json?: Json) => membersOf(json).filter((member) => member.key.value !== key);
        expect(compact(memberOf(after, key))).toBe(valueParts.join(""));
        expect(others(after)).toEqual(others(before));
        expect(membersOf(setAt(after, childPointer("", key), undefined))).toEqual(others(before));
      }),
      seeded,
    );
  });

  test("an edit keeps its key's place, and removing an item closes the gap", () => {
    const draft = parseJson('{"z":1.0,"list":[1,{"a":2},3],"id":9007199254740993}');
    const edited = setAt(setAt(draft, "/list/1/a", jsonString("x")), "/list/0", undefined);
    expect(compact(edited)).toBe('{"z":1.0,"list":[{"a":"x"},3],"id":9007199254740993}');
  });

  test.each([
    "",
    " ",
    "{",
    "1.",
    "-",
    "01",
    "[1,]",
    "{} {}",
    "// note\n1",
    "'a'",
    "NaN",
    '"a\nb"',
    "[".repeat(1e5),
  ])("text that is not JSON is refused (%#)", (text) => expect(parseJson(text)).toBeUndefined());
});
