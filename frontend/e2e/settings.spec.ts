import { frameOf } from "./shell";
import { expect, test } from "./support/fixtures";
import { commands, serveDemo } from "./support/servers";
import { connect } from "./support/steps";
import { wireOf } from "./wire";

test("each pin is what gets negotiated, and answers a ping", async ({ app, page, sandbox }) => {
  const { button, dialog, overview } = frameOf(page);
  await sandbox.addServer("demo", commands.demo);
  await app.open();
  await connect(page, "demo");
  for (const revision of ["2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25", "2026-07-28"]) {
    await button("Edit server").click();
    await dialog.getByLabel("Revision").selectOption(revision);
    await button("Save").click();
    await expect(overview).toContainText(`${revision} (pinned) over stdio`);
    await button("Ping").click();
    await expect(overview.getByTitle("Show the reply")).toContainText(/OK.*s/);
  }
});

test("a URL's settings are saved and used, and skipping verification warns", async ({
  app,
  page,
  sandbox,
}) => {
  const { button, dialog, overview } = frameOf(page);
  await sandbox.addServer("web", await serveDemo(sandbox));
  await app.open();
  await connect(page, "web");
  await button("Edit server").click();
  await dialog.getByLabel("Transport").selectOption("sse");
  await dialog.getByLabel("Revision").selectOption("2025-11-25");
  await dialog.getByLabel("Log level").selectOption("warning");
  await button("Add root").click();
  await page.keyboard.insertText(sandbox.dir);
  await dialog.getByLabel("Skip verifying").check();
  await expect(dialog.getByRole("note")).toContainText("can pose as it");
  await dialog.getByLabel("Client key", { exact: true }).fill("key.pem");
  await button("Save").click();
  await expect(dialog.getByRole("alert")).toContainText("a client key needs its certificate");
  await dialog.getByLabel("Client key", { exact: true }).clear();
  await button("Save").click();

  await expect(overview).toContainText("Certificate not verified");
  await expect(overview).toContainText("2025-11-25 (pinned) over");
  await page.keyboard.press("Control+j");
  await wireOf(page).search.fill("logging/setLevel");
  await expect(wireOf(page).row("level=warning")).toBeVisible();

  await button("Edit server").click();
  await expect(dialog.getByLabel("Transport")).toHaveValue("sse");
  await expect(dialog.getByLabel("Root 1", { exact: true })).toHaveValue(sandbox.dir);
  await dialog.getByLabel("CA file", { exact: true }).fill(`${sandbox.dir}/missing.pem`);
  await button("Save").click();
  await expect(overview.getByRole("alert")).toContainText("missing.pem");
});
