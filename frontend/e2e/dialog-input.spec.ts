// A dialog keeps what the user put in it.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { choosing, flowFolder } from "./flows";
import { choose, frameOf } from "./shell";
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

test("Esc asks before it drops the choices for a prune or an export", async ({ app, page, sandbox }) => {
  const { button, dialog } = frameOf(page);
  await sandbox.addServer("load", commands.load());
  await sandbox.cli("call", "load", "echo", "message=one");
  await app.open();
  await page.evaluate("void (go.bridge.API.CopyText = async () => {})");
  const asksOnceChosen = async (field: string) => {
    await dialog.getByLabel(field, { exact: true }).selectOption({ index: 1 });
    await page.keyboard.press("Escape");
    await button("Discard and close").click();
    await expect(dialog).toBeHidden();
  };
  await button("History actions").click();
  await page.getByRole("menuitem", { name: "Prune…" }).click();
  await asksOnceChosen("Age");
  await choose(page, "Export servers");
  await asksOnceChosen("Host");

  await choose(page, "Export servers");
  await dialog.getByLabel("Host").selectOption({ index: 1 });
  await button("Copy").click();
  await expect(page.getByText("Copied for").first()).toBeVisible();
  await button("Close").click();
  await expect(dialog).toBeHidden();
});

test("More options leaves text that it cannot read where it is", async ({ app, page }) => {
  const box = page.getByRole("textbox", { name: "Command or URL" });
  await app.open();
  await box.fill('never-run "unclosed');
  await expect(box).toHaveAttribute("aria-invalid", "true");
  await frameOf(page).button("More options").click();
  await expect(box).toHaveValue('never-run "unclosed');
  await box.fill('never-run "closed"');
  await frameOf(page).button("More options").click();
  await expect(page.getByRole("textbox", { name: "Argument 1" })).toHaveValue("closed");
});

test("Edit server says when the server has changed under it", async ({ app, page, sandbox }) => {
  const { dialog, row } = frameOf(page);
  const config = join(sandbox.dir, "mcp.json");
  writeFileSync(config, '{"mcpServers":{"load":{"command":"never-run"}}}');
  await sandbox.addServer("load", commands.load());
  await app.open();
  await row("load").click({ button: "right" });
  await page.getByRole("menuitem", { name: /^Edit/ }).click();
  await expect(dialog.getByRole("textbox", { name: "Name", exact: true })).toHaveValue("load");
  await expect(dialog.getByRole("alert")).toBeHidden();
  await sandbox.cli("import", config, "--replace");
  await expect(dialog.getByRole("alert")).toContainText("changed elsewhere");
});

test("Edit server says when only a secret has changed under it", async ({ app, page, sandbox }) => {
  const { dialog, row } = frameOf(page);
  const config = join(sandbox.dir, "mcp.json");
  const importKey = (API_KEY: string, command = "never-run") => {
    writeFileSync(config, JSON.stringify({ mcpServers: { notes: { command, env: { API_KEY } } } }));
    return sandbox.cli("import", config, "--replace");
  };
  await importKey("made-up-value-12345-old");
  await app.open();
  await row("notes").click({ button: "right" });
  await page.getByRole("menuitem", { name: /^Edit/ }).click();
  await dialog.getByRole("button", { name: /Reveal/ }).click();
  await expect(dialog.getByRole("alert")).toBeHidden();
  await importKey("made-up-value-12345-new");
  await expect(dialog.getByRole("alert")).toContainText("changed elsewhere");

  await dialog.getByRole("button", { name: "Cancel" }).click();
  await row("notes").click({ button: "right" });
  await page.getByRole("menuitem", { name: /^Edit/ }).click();
  await expect(dialog.getByRole("button", { name: /Reveal/ })).toBeVisible();
  await importKey("made-up-value-12345-theirs");
  await expect(dialog.getByRole("alert")).toContainText("changed elsewhere");
  await dialog.getByRole("button", { name: /^Save/ }).click();
  await expect(dialog).toContainText("secrets now belong to other settings");
  await dialog.getByRole("button", { name: /Reveal/ }).click();
  await expect(page.getByText(/open its form again to see them/).first()).toBeVisible();
});
