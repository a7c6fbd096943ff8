import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "./support/fixtures";
import { commands } from "./support/servers";
import { connect } from "./support/steps";
import { Workbench } from "./workbench";

test("a clicked value goes only to a step that makes the same call", async ({ app, page, sandbox }) => {
  const bench = new Workbench(page);
  const dialog = page.getByRole("dialog");
  const file = (name: string) => join(sandbox.dir, `${name}.flow.yaml`);
  const expectAfter = async (answer: string, text: string) => {
    await bench.run();
    await bench.question.button(answer).click();
    await expect(bench.response).toContainText(text);
    await bench.response.getByText(text).click();
    await page.getByRole("menuitem", { name: /^Equals/ }).click();
  };
  await sandbox.addServer("shop", commands.demo);
  await app.open();
  await connect(page, "shop");
  await bench.openTool("cancel_order");

  await expectAfter("Decline", "kept (decline)");
  await dialog.getByLabel("Folder").fill(sandbox.dir);
  await page.keyboard.press("Enter");
  await expect(dialog).toBeHidden();
  const declined = readFileSync(file("cancel_order"), "utf8");

  await expectAfter("Cancel", "kept (cancel)");
  await dialog.getByLabel("Name").fill("dismissed");
  await page.keyboard.press("Enter");
  await expect(dialog).toBeHidden();
  expect(readFileSync(file("cancel_order"), "utf8")).toBe(declined);

  await expectAfter("Decline", "kept (decline)");
  await expect(page.getByText("Expectation added in cancel_order").first()).toBeVisible();
  expect(await sandbox.cli("run", file("cancel_order"), file("dismissed"))).toMatchObject({ code: 0 });
});
