import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Page } from "@playwright/test";
import { choose, frameOf } from "./shell";
import { expect, test } from "./support/fixtures";
import { paths } from "./support/paths";
import type { Sandbox } from "./support/sandbox";
import { commandLine, commands } from "./support/servers";
import { connect } from "./support/steps";

const token = "tea-shop-0123456789";
const [command, ...args] = commands.load();
const load = { command, args };

function write(sandbox: Sandbox, name: string, content: object | string): string {
  const path = join(sandbox.dir, name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, typeof content === "string" ? content : JSON.stringify(content));
  return path;
}

/** Sends the event with which the native window reports a drop. */
async function drop(page: Page, path: string) {
  await expect(page.getByRole("main")).toBeVisible();
  await page.evaluate(`runtime.EventsEmit("wails:file-drop", 0, 0, ${JSON.stringify([path])})`);
}

test("an installed host's server is saved as previewed, asks before it starts, and exports", async ({
  app,
  page,
  sandbox,
}) => {
  const { button, dialog, overview } = frameOf(page);
  const shop = { command, args: [...args, `--token=${token}`], env: { SHOP: "tea" } };
  write(sandbox, ".cursor/mcp.json", { mcpServers: { shop } });
  await app.open();
  await button("Import from installed hosts").click();
  await expect(dialog).toContainText("--token=[masked:");
  await expect(dialog).not.toContainText(token);
  write(sandbox, ".cursor/mcp.json", { mcpServers: { shop: { command: "changed-since" } } });
  await button("Import 1 server").click();
  await expect(overview.getByRole("status")).toHaveText("Disconnected");

  await button("Connect").click();
  await expect(dialog).toContainText(/load\.mjs.*SHOP/);
  await button("Cancel").click();
  await expect(overview.getByRole("status")).toHaveText("Disconnected");
  await button("Connect").click();
  await button("Trust and start").click();
  await expect(overview.getByRole("status")).toHaveText("Connected");

  await choose(page, "Export servers");
  await dialog.getByLabel("Host").selectOption("Cursor");
  await expect(dialog).toContainText(".cursor/mcp.json");
  await expect(dialog.getByLabel("Snippet")).toContainText("--token=${env:");
  await expect(dialog).not.toContainText(token);
});

test("a pasted config overwrites nothing unasked, and Run asks about a replaced server", async ({
  app,
  page,
  sandbox,
}) => {
  const { button, dialog, request, response, row } = frameOf(page);
  for (const name of ["same", "left", "both", "replaced"]) await sandbox.addServer(name, commands.load());
  const other = { ...load, env: { A: "1" } };
  await app.open();
  await row("replaced").click();
  await button("Connect").click();
  await button("Open Echo").click();
  await request.getByRole("textbox").fill("hello");

  await button("Add server").click();
  await dialog
    .getByRole("textbox")
    .fill(JSON.stringify({ mcpServers: { same: load, left: other, both: other, replaced: other } }));
  await button("Review import").click();
  await expect(dialog.getByRole("group", { name: "same" })).toContainText("Already saved");
  await expect(button("Import")).toBeDisabled();
  await dialog.getByLabel("What to do with both").selectOption("Keep both");
  await dialog.getByLabel("What to do with replaced").selectOption("Replace");
  await button("Import 2 servers").click();
  await expect(row("both-2")).toBeVisible();
  await expect(row("left-2")).toBeHidden();

  await frameOf(page).tabs.getByText("Echo").click();
  await button("Run").click();
  await button("Trust and start").click();
  await expect(response).toContainText("ECHO:hello");
});

test.describe("with no key", () => {
  test.use({ appEnv: { PATCHBAY_PASSPHRASE: undefined } });

  test("a dropped file names its fault, or asks for the passphrase and for its inputs", async ({
    app,
    page,
    sandbox,
  }) => {
    const { button, dialog, overview, row } = frameOf(page);
    await app.open();
    await drop(page, write(sandbox, "broken.json", '{\n"servers": {\n"a" 1}}'));
    await expect(dialog.getByRole("alert")).toContainText("line 3");
    await button("Done").click();

    const env = { API_TOKEN: token, DATABASE: `db://shop/\${input:pin}` };
    const inputs = [{ id: "pin", description: "The till's code", password: true }];
    const shop = { command, args: [args[0], `\${input:tools}`], env };
    await drop(page, write(sandbox, "project/.vscode/mcp.json", { inputs, servers: { shop } }));
    await button("Import 1 server").click();
    await page.getByLabel("Passphrase", { exact: true }).fill("open sesame");
    await page.getByLabel("The same again").fill("open sesame");
    await button("Set passphrase").click();
    await expect(overview).toBeVisible();

    await app.restart();
    await connect(page, "shop");
    await page.getByLabel("Passphrase", { exact: true }).fill("open sesame");
    await button("Unlock").click();
    await expect(dialog.getByLabel("pin")).toHaveAttribute("type", "password");
    await expect(dialog.getByLabel("pin")).toHaveAccessibleDescription("The till's code");
    await dialog.getByLabel("pin").fill("four-three-two-one");
    await dialog.getByLabel("tools").fill("1");
    await button("Trust and start").click();
    await expect(row("tool_00000")).toBeVisible();

    await button("Edit server").click();
    await expect(dialog.getByRole("textbox", { name: "Base folder" })).toHaveValue(
      join(sandbox.dir, "project"),
    );
    await dialog.getByRole("textbox", { name: "Input tools" }).fill("2");
    await button("Save").click();
    await expect(row("tool_00001")).toBeVisible();
  });
});

test("a tap's snippet wraps a command or gives one to run, and a tapped call shows", async ({
  app,
  page,
  sandbox,
}) => {
  const { button, dialog } = frameOf(page);
  write(sandbox, ".cursor/mcp.json", {
    mcpServers: { shop: load, tracker: { url: "https://tracker.example/mcp" } },
  });
  await app.open();
  await button("Import from installed hosts").click();
  await button("Import 2 servers").click();
  await expect(dialog).toBeHidden();

  await choose(page, "Tap a host");
  await dialog.getByLabel("Host").selectOption("Cursor");
  await expect(dialog.getByLabel("Snippet")).toContainText(
    /patchbay",\s+"args": \[\s*"tap",\s+"shop",\s+"--data-folder",\s+"[^"]+",\s+"--",/,
  );
  await expect(dialog.getByLabel("Snippet")).toContainText(/"http:\/\/127\.0\.0\.1:17\d{3}\/mcp"/);
  await expect(dialog.getByLabel("Commands to run")).toContainText(
    "tap tracker https://tracker.example/mcp --listen",
  );
  await button("Done").click();

  const tapped = commandLine([paths.cli, "tap", "hosted", "--", ...commands.load()]);
  await sandbox.cli(
    "call",
    tapped,
    "echo",
    "message=hi",
    "--no-history",
    `--env=PATCHBAY_HOME=${sandbox.home}`,
  );
  await expect(frameOf(page).row("hosted")).toBeVisible();
  await frameOf(page).history.getByText("All", { exact: true }).click();
  await expect(frameOf(page).calls.filter({ hasText: /echo/i })).toHaveCount(1);
});
