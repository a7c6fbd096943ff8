import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { frameOf } from "./shell";
import { expect, test } from "./support/fixtures";
import { commandLine, commands, serveDemo } from "./support/servers";

const token = "tea-shop-0123456789";

test("a pasted command shows its split, and gives a result in three clicks", async ({ app, page }) => {
  const { button, request, response } = frameOf(page);
  await app.open();
  await page
    .getByRole("textbox", { name: "Command or URL" })
    .fill(`GREETING='two words' ${commandLine(commands.load())}`);
  await expect(page.getByRole("code")).toHaveText(["load", ...commands.load(), "GREETING=two words"]);

  await button("Connect").click();
  await button("Open Echo").click();
  await expect(request.getByRole("textbox")).toBeFocused();
  await page.keyboard.type("hello");
  await button("Run").click();
  await expect(response).toContainText("ECHO:hello");
});

test("text that is no command is refused where it was pasted", async ({ app, page }) => {
  await app.open();
  await page.getByRole("textbox", { name: "Command or URL" }).fill("node 'unclosed");
  await frameOf(page).button("Connect").click();
  await expect(page.getByRole("alert")).toContainText("cannot split the command");
});

test("the demo is one click away, and a URL can be added beside it", async ({ app, page, sandbox }) => {
  const { button, dialog, overview } = frameOf(page);
  const url = await serveDemo(sandbox);
  await app.open();
  await button("Try the demo server").click();
  await expect(button("Open Place an order")).toContainText(/items.*shipping.*order_id/);

  await button("Add server").click();
  await dialog.getByRole("textbox").fill(url);
  await page.keyboard.press("Enter");
  await expect(overview).toContainText(url);
  await expect(overview.getByRole("status")).toHaveText("Connected");
  await button("Disconnect").click();
  await expect(overview.getByRole("status")).toHaveText("Disconnected");
});

test("an edit renames a server, and keeps a secret that it did not touch", async ({ app, page, sandbox }) => {
  const { button, dialog, row, tabs } = frameOf(page);
  await sandbox.addServer("old", commands.load(), "--env", `API_TOKEN=${token}`);
  await app.open();
  await row("old").click();
  await button("Edit server").click();
  await dialog.getByLabel("Name", { exact: true }).fill("new");
  await dialog.getByLabel("Argument 2", { exact: true }).fill("1");
  await dialog.getByLabel("Call timeout").fill("1.5");
  await button("Save").click();
  await expect(tabs).toHaveText("new");
  await button("Connect").click();
  await expect(row("tool_00000")).toBeVisible();

  await button("Edit server").click();
  const value = dialog.getByRole("textbox", { name: "Variable 1 value" });
  await expect(dialog.getByLabel("Call timeout")).toHaveValue("1.5");
  await expect(value).toHaveAccessibleDescription(/saved secret/);
  await button("Reveal Variable 1 value").click();
  await expect(value).toHaveValue(token);
});

test("removing a server can be undone", async ({ app, page, sandbox }) => {
  const { button, row, tabs } = frameOf(page);
  await sandbox.addServer("kept", commands.demo);
  await sandbox.addServer("load", commands.load());
  await app.open();
  await row("load").click();
  await row("load").click({ button: "right" });
  await page.getByRole("menuitem", { name: "Remove server" }).click();
  await expect(row("load")).toBeHidden();
  await expect(tabs).toHaveText("");

  await button("Undo").click();
  await expect(tabs).toHaveText("load");
  await button("Connect").click();
  await expect(row("echo")).toBeVisible();
});

test("a server that fails shows its evidence, and Retry starts it again", async ({ app, page, sandbox }) => {
  const { button, overview, row } = frameOf(page);
  const database = join(sandbox.dir, "db");
  const needsDatabase = `if [ -e "$0" ]; then exec "$@"; fi; printf 'no %s\\n' database >&2; exit 3`;
  await sandbox.addServer("flaky", ["sh", "-c", needsDatabase, database, ...commands.load()]);
  await app.open();
  await row("flaky").click();
  await button("Connect").click();
  await expect(overview.getByRole("status")).toHaveText("Failed");
  await expect(overview.getByRole("alert")).toContainText(/(code|status) 3[\s\S]*no database/);
  writeFileSync(database, "");
  await button("Retry").click();
  await expect(overview.getByRole("status")).toHaveText("Connected");
});

test.describe("with no keyring and no passphrase", () => {
  test.use({ appEnv: { PATCHBAY_PASSPHRASE: undefined } });

  test.beforeEach(async ({ app, page }) => {
    await app.open();
    await page
      .getByRole("textbox", { name: "Command or URL" })
      .fill(`API_TOKEN=${token} ${commandLine(commands.load())} --api-key other-${token}`);
    await page.keyboard.press("Enter");
  });

  test("a passphrase seals the secret, and is asked for again after a restart", async ({ app, page }) => {
    const { button, dialog, overview, row } = frameOf(page);
    const unlock = async (passphrase: string) => {
      await dialog.getByLabel("Passphrase", { exact: true }).fill(passphrase);
      await button("Unlock").click();
    };
    await dialog.getByLabel("Passphrase", { exact: true }).fill("open sesame");
    await dialog.getByLabel("The same again").fill("open sesamy");
    await button("Set passphrase").click();
    await expect(dialog.getByRole("alert")).toHaveText("The two passphrases differ.");
    await dialog.getByLabel("The same again").fill("open sesame");
    await button("Set passphrase").click();
    await expect(overview.getByRole("status")).toHaveText("Connected");

    await app.restart();
    await row("echo").click();
    await button("Run").click();
    await unlock("open barley");
    await expect(dialog.getByRole("alert")).toContainText("passphrase");
    await unlock("open sesame");
    await expect(frameOf(page).response).toContainText("ECHO:");
  });

  for (const wayOut of ["Keep for this run", "Store as plain text"]) {
    test(`"${wayOut}" connects without one`, async ({ page }) => {
      await page.getByRole("button", { name: wayOut }).click();
      await expect(frameOf(page).overview.getByRole("status")).toHaveText("Connected");
    });
  }

  test("going back to write a variable saves nothing", async ({ page, sandbox }) => {
    await page.getByRole("button", { name: "Use a variable" }).click();
    await expect(page.getByRole("textbox", { name: "Command or URL" })).toBeFocused();
    expect((await sandbox.cli("servers")).stdout).not.toContain("load");
  });
});
