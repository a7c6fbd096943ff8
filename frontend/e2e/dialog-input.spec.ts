// A dialog keeps what the user put in it.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { choosing, flowFolder } from "./flows";
import { frameOf } from "./shell";
import { expect, test } from "./support/fixtures";
import { commands } from "./support/servers";
import { connect, openTool } from "./support/steps";

test("Esc asks before it drops what was entered, and only then", async ({ app, page, sandbox }) => {
  const { button, dialog } = frameOf(page);
  const field = (name: string) => dialog.getByRole("textbox", { name });
  const asksOnceEdited = async (open: () => Promise<void>, edit: () => Promise<void>) => {
    await open();
    await expect(button("Cancel")).toBeVisible();
    await page.keyboard.press("Escape");
    await expect(dialog).toBeHidden();
    await open();
    await edit();
    await page.keyboard.press("Escape");
    await button("Discard and close").click();
    await expect(dialog).toBeHidden();
  };
  const save = () => page.keyboard.press("ControlOrMeta+s");
  mkdirSync(join(sandbox.dir, ".cursor"));
  writeFileSync(join(sandbox.dir, ".cursor/mcp.json"), '{"mcpServers":{"shop":{"command":"never-run"}}}');
  await sandbox.addServer("load", commands.load());
  await app.open();
  await connect(page, "load");
  await openTool(page, "echo");

  await asksOnceEdited(
    () => button("Load test").click(),
    () => field("Calls").fill("7"),
  );
  await asksOnceEdited(save, () => field("Folder").fill(sandbox.dir));
  await page.evaluate(choosing(flowFolder(sandbox)));
  await asksOnceEdited(save, () => field("Name").fill("smoke"));
  await asksOnceEdited(
    () => button("New flow").first().click(),
    () => field("Name").fill("smoke"),
  );
  await asksOnceEdited(
    async () => {
      await button("Go to").click();
      await dialog.getByRole("combobox").fill("Import from installed hosts");
      await page.keyboard.press("Enter");
    },
    () => dialog.getByRole("checkbox").uncheck(),
  );
});
