import { join } from "node:path";
import { frameOf } from "./shell";
import { expect, test } from "./support/fixtures";
import { Workbench } from "./workbench";

test("a form loses nothing that is typed", async ({ app, page, sandbox }) => {
  const bench = new Workbench(page);
  const { form } = bench;
  const { calls } = frameOf(page);
  const send = async (expected: string) => {
    await bench.run();
    await expect(bench.response).toContainText(expected);
  };
  await sandbox.addServer("controls", [process.execPath, join(import.meta.dirname, "servers/controls.mjs")]);
  await sandbox.cli("tools", "controls");
  await app.open();

  await test.step("a box keeps the focus, whatever its text passes through", async () => {
    const holding = (n: number) =>
      `{"ids":[${n}],"weights":{"a":${n}},"point":[${n}],"mixed":[${n}],"limits":[${n}],"units":[${n === 5 ? 5 : '"gr"'}],"extra":{"a":${n}}}`;
    await bench.openTool("measure");
    await bench.writeJson(holding(5));
    await bench.view("Form");
    const numbers = ["ids.0", "weights.a", "point.0", "mixed.0", "limits.0"].map((path) => [path, "-42"]);
    for (const [path = "", text = ""] of [...numbers, ["extra", '{"a":-42}'], ["units.0", "gr"]]) {
      await form.field(path).selectText();
      await page.keyboard.press("Backspace");
      await page.keyboard.type(text);
      await expect(form.field(path)).toBeFocused();
    }
    await send(holding(-42));
  });

  await test.step("a draft is set aside for a variant that was never sent", async () => {
    const name = form.field("owners.0.name");
    const pick = (kind: string) => form.pick("Kind of owners.0", kind);
    await bench.openTool("label");
    await form.button("Add item to owners").press("Enter");
    await pick("Person");
    await name.fill("old");
    await send('"name":"old"');
    await name.fill("never sent");
    await pick("Team");
    await form.field("owners.0.slug").fill("core");
    await send('"slug":"core"');
    await expect(calls).toHaveCount(3);
    await calls.nth(1).click();
    await expect(name).toHaveValue("old");
    await pick("Team");
    await pick("Person");
    await form.button("Restore draft").click();
    await expect(form.field("owners.0.slug")).toHaveValue("core");
    await form.button("Fill example").click();
    await expect(form.field("owners.0.slug")).toBeHidden();
    await form.button("Restore draft").click();
    await expect(form.field("owners.0.slug")).toHaveValue("core");
    await pick("Person");
    await expect(name).toHaveValue("never sent");
  });
});
