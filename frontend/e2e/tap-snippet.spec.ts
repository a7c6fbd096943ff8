import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { choose, frameOf } from "./shell";
import { expect, test } from "./support/fixtures";
import { commandLine } from "./support/servers";

test("a tap's snippet works as pasted, from another folder and with none of Patchbay's variables", async ({
  app,
  page,
  sandbox,
}) => {
  const { button, dialog } = frameOf(page);
  const project = join(sandbox.dir, "bank");
  mkdirSync(project);
  const server = join(import.meta.dirname, "servers/bank.mjs");
  writeFileSync(join(project, "server.mjs"), `import ${JSON.stringify(server)};`);
  await sandbox.addServer("bank", ["node", "server.mjs"], "--cwd", project);
  await sandbox.addServer("tracker", "https://tracker.invalid/mcp", "--client-id", "ours");
  await app.open();

  await choose(page, "Tap a host");
  await dialog.getByLabel("All servers").check();
  await expect(dialog.getByRole("listitem").first()).toContainText("tracker cannot be tapped");
  const { mcpServers } = JSON.parse(await dialog.getByLabel("Snippet").innerText());
  expect(Object.keys(mcpServers)).toEqual(["bank"]);

  await dialog.getByLabel("bank", { exact: true }).uncheck();
  await expect(dialog.getByRole("alert")).toContainText("it signs in with OAuth");
  await expect(dialog.getByLabel("Snippet")).toBeEmpty();
  await expect(button("Copy")).toBeDisabled();

  // The command line plays the host: like one, it gives a server few of its variables.
  const pasted = commandLine([mcpServers.bank.command, ...mcpServers.bank.args]);
  expect(await sandbox.cli("call", pasted, "login", "user=ada", "--no-history")).toMatchObject({ code: 0 });
  const { stdout } = await sandbox.cli("history", "bank", "--jq", 'map(.source + " " + .name) | join(",")');
  expect(stdout).toContain("tap login");
});
