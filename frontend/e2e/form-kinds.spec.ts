import { readFileSync } from "node:fs";
import { join } from "node:path";
import { type Node, parseTree } from "jsonc-parser";
import { expect, test } from "./support/fixtures";
import { paths } from "./support/paths";
import { commandLine } from "./support/servers";
import { type FormDriver, Workbench } from "./workbench";

const cases: { name: string; sent: string }[] = JSON.parse(
  readFileSync(join(paths.root, "backend/schema/testdata/forms.json"), "utf8"),
);

const typing = (texts: Record<string, string>) => async (form: FormDriver) => {
  for (const [path, text] of Object.entries(texts)) await form.type(path, text);
};

const steps: Record<string, (form: FormDriver, bench: Workbench) => Promise<void>> = {
  "pydantic-optional-string-typed": typing({ city: "Oslo", zip: "0150" }),
  "pydantic-omitted-null-empty": async (form) => {
    await form.option("phone", "Set to null");
    await form.option("bio", "Set to empty");
    await form.type("surname", "null");
    await expect(form.field("nickname")).toHaveAttribute("placeholder", /^Not set/);
    await expect(form.field("phone")).toHaveAttribute("placeholder", "null");
    await expect(form.field("bio")).toHaveAttribute("placeholder", /empty/);
  },
  "pydantic-required-string-untouched": typing({ start: "0" }),
  "pydantic-defaults-untouched": async (form) => {
    await form.type("query", "lamp");
    await expect(form.field("limit")).toHaveAttribute("placeholder", /default 25/);
  },
  "pydantic-enum-behind-ref": async (form) => {
    await form.pick("colour", "green");
    await form.pick("trim", "red");
    await form.pick("trim", "Not set · default null");
  },
  "pydantic-model-parameter": typing({ "to.street": "1 Dock Road", "to.floor": "2" }),
  "pydantic-recursive-model": async (form) => {
    await form.type("root.text", "A");
    await form.addItem("root.below");
    await form.type("root.below.0.text", "B");
    await form.addItem("root.below.0.below");
    await form.type("root.below.0.below.0.text", "C");
  },
  "pydantic-discriminated-union": async (form) => {
    await form.pick("Kind of method", "Voucher");
    await form.type("method.code", "X1");
    await form.pick("Kind of method", "Invoice");
    await form.type("method.days", "30");
    await form.pick("Kind of method", "Voucher");
    await expect(form.field("method.code")).toHaveValue("X1");
    await form.pick("Kind of method", "Invoice");
  },
  "pydantic-float-literals": typing({ scale: "1.0", lon: "-70.05", alt: "0" }),
  "pydantic-int-or-string": async (form) => {
    await form.pick("Kind of a", "integer");
    await form.pick("Kind of b", "string");
    await typing({ a: "42", b: "42" })(form);
  },
  "pydantic-free-form-dict": async (form) => {
    await form.field("payload").clear();
    await form.type("payload", '{"note": "say \\"hi\\"", "gone": null, "tags": [], "deep": {"blank": ""}}');
    await form.field("payload").press("Backspace");
    await form.type("payload", "}");
  },
  "zod-optionals-untouched": async (form) => {
    await typing({ id: "a1", count: "5" })(form);
    await form.field("count").press("Backspace");
  },
  "zod-required-boolean-and-array": typing({}),
  "zod3-ref-to-sibling-property": typing({ since: "2026-01", until: "2026-06" }),
  "zod-array-of-objects": async (form) => {
    await form.addItem("lines");
    await form.addItem("lines");
    await typing({ "lines.0.sku": "A", "lines.0.qty": "1", "lines.1.sku": "B", "lines.1.qty": "2" })(form);
    await form.tick("lines.1.wrap", "box");
    await form.tick("lines.1.wrap", "card");
  },
  "zod-strings-stay-strings": async (form) => {
    await typing({ body: '{"a":1}', flag: "true", "pair.0": "007", text: "  <b>é</b>" })(form);
    await form.field("text").press("Shift+Enter");
    await form.type("text", "C:\\new ");
    await form.field("pair.1").check();
  },
  "root-level-union": async (form) => {
    await form.pick("Kind of Arguments", 'by: "slug"');
    await form.type("slug", "spring-sale");
  },
  "go-int64-exact": async (form, bench) => {
    await typing({ id: "9007199254740993", floor: "-9223372036854775808" })(form);
    await bench.view("JSON");
    await expect(bench.editor).toContainText("9007199254740993");
    await bench.view("Form");
  },
  "go-any-is-true": typing({ topic: "jobs", data: '[1, "two", null]' }),
  "go-no-parameters": typing({}),
  "csharp-nullable-and-enum": async (form) => {
    await typing({ when: "2027-01-02T09:30:00+01:00", take: "10" })(form);
    await form.pick("level", "null");
  },
  "rust-u64-and-nullable-keyword": async (form) => {
    await form.type("offset", "18446744073709551615");
    await form.option("label", "Set to null");
  },
  "openapi-allof-body": typing({ "body.amount": "12.5" }),
  "openapi-dangling-ref": typing({ shop: "north", item: '{"name": "lamp"}' }),
  "raw-mode-sends-invalid": async (form, bench) => {
    await bench.writeJson('{"count": "01", "surprise": true}');
    await expect(form.root.getByText("Must be an integer")).toBeVisible();
  },
};

/** Literals stay text, so that 1.0 differs from 1. Key order is free. */
function literals(text: string, node: Node | undefined = parseTree(text)): unknown {
  const children = node?.children ?? [];
  if (node?.type === "array") return children.map((child) => literals(text, child));
  if (node?.type === "object")
    return Object.fromEntries(
      children.map((pair) => [pair.children?.[0]?.value, literals(text, pair.children?.[1])]),
    );
  return node && text.slice(node.offset, node.offset + node.length);
}

test("each kind of schema gets a form that sends exactly what was entered", async ({ app, page }) => {
  test.slow();
  const bench = new Workbench(page);
  await app.open();
  await bench.addServer(commandLine([process.execPath, join(paths.frontend, "e2e/servers/forms.mjs")]));
  expect(Object.keys(steps)).toEqual(cases.map(({ name }) => name));
  for (const { name, sent } of cases)
    await test.step(name, async () => {
      await bench.openTool(name);
      await steps[name]?.(bench.form, bench);
      await bench.run();
      const received = await bench.response.getByText(/^Received /).textContent();
      expect.soft(literals(received?.replace("Received ", "") ?? "")).toEqual(literals(sent));
    });
});
