import { join } from "node:path";
import { expect, test } from "./support/fixtures";
import { paths } from "./support/paths";
import { Workbench } from "./workbench";

test("rows with the same key each remember their own variants", async ({ app, page, sandbox }) => {
  const bench = new Workbench(page);
  const { form } = bench;
  const values = form.field("notes.same");
  const pick = (row: number, label: string) =>
    form.field("Kind of notes.same").nth(row).selectOption({ label });
  await sandbox.addServer("controls", [process.execPath, join(paths.frontend, "e2e/servers/controls.mjs")]);
  await sandbox.cli("tools", "controls");
  await app.open();
  await bench.openTool("label");
  await form.button("Fill in notes").click();
  for (const key of ["a", "b", "c"]) {
    await form.button("Add key to notes").press("Enter");
    await form.field("Key of notes.key").fill(key);
    await form.pick(`Kind of notes.${key}`, "string");
    await form.field(`notes.${key}`).fill(`text of ${key}`);
    await form.pick(`Kind of notes.${key}`, "number");
    await form.field(`notes.${key}`).fill("1");
  }
  for (const key of ["b", "a", "c"]) await form.field(`Key of notes.${key}`).fill("same");

  await test.step("a switch brings back the row's own text", async () => {
    for (const [row, key] of ["a", "b", "c"].entries()) {
      await pick(row, "string");
      await expect(values.nth(row)).toHaveValue(`text of ${key}`);
    }
  });

  await test.step("a kind that is picked in one row leaves the others alone", async () => {
    await pick(1, "number");
    await values.nth(1).fill("2");
    await values.nth(0).fill("3");
    await bench.view("JSON");
    await expect(bench.editor).toContainText(/"same": "3",\s*"same": 2,\s*"same": "text of c"/);
    await bench.view("Form");
    await pick(2, "number");
  });

  await test.step("the others keep theirs when one is removed or renamed", async () => {
    await values.first().press("ControlOrMeta+.");
    await page.getByRole("menuitem", { name: "Remove" }).press("Enter");
    await expect(values).toHaveCount(2);
    await form.field("Key of notes.same").first().fill("other");
    await form.pick("Kind of notes.other", "string");
    await expect(form.field("notes.other")).toHaveValue("text of b");
    await pick(0, "string");
    await expect(values).toHaveValue("text of c");
  });
});
