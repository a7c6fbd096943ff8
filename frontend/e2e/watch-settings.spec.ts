import { mkdirSync, realpathSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { choose, frameOf } from "./shell";
import { expect, test } from "./support/fixtures";
import { connect } from "./support/steps";

const source = (tools: string) => `
import { serve } from ${JSON.stringify(join(import.meta.dirname, "servers/stdio.mjs"))};
serve("shop", { ${tools} });`;

test("Watch says where its paths start and when one is gone, and changes add up", async ({
  app,
  page,
  sandbox,
}) => {
  const { dialog } = frameOf(page);
  const project = join(realpathSync(sandbox.dir), "shop");
  const entry = join(project, "src/server.mjs");
  mkdirSync(join(project, "src"), { recursive: true });
  writeFileSync(join(project, "package.json"), "{}");
  writeFileSync(entry, source("find: {}, order: {}"));
  await sandbox.addServer("shop", ["node", entry]);
  await app.open();
  await connect(page, "shop");

  await choose(page, "Watch settings");
  await dialog.getByLabel("Paths").fill("scr");
  await dialog.getByLabel("Build command").fill("test -f package.json");
  await expect(dialog).toContainText(`A relative path starts at ${project}.`);
  await expect(dialog).toContainText(`Runs before each restart, in ${project}.`);
  await dialog.getByRole("button", { name: "Watch", exact: true }).click();
  await expect(dialog.getByRole("alert")).toContainText("shop/scr does not exist");
  await dialog.getByLabel("Paths").fill("src");
  await dialog.getByRole("button", { name: "Watch", exact: true }).click();
  const watch = page.getByRole("region", { name: "Watch" });
  await expect(watch).toContainText("Watching for changes");

  const changes = page.getByRole("complementary", { name: "Changed definitions" });
  writeFileSync(entry, source("find: {}"));
  await expect(changes).toContainText("1 breaking");
  writeFileSync(entry, source("find: {}, pay: {}"));
  await expect(changes).toContainText("1 breaking, 1 compatible");
  writeFileSync(entry, source("find: {}, order: {}"));
  await expect(changes).toBeHidden();

  renameSync(join(project, "src"), join(project, "away"));
  await expect(watch).toContainText("shop/src does not exist");
  renameSync(join(project, "away"), join(project, "src"));
  await expect(watch).toContainText("Watching. Restarted after");
});
