import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { cloneTracker, picking } from "./project";
import { choose, frameOf } from "./shell";
import { expect, test } from "./support/fixtures";
import { commands } from "./support/servers";

test("the strip turns one tab to each view, and the overview says only what is known", async ({
  app,
  page,
  sandbox,
}) => {
  const { button, dialog, overview, row, tabs, views } = frameOf(page);
  const health = page.getByRole("region", { name: "How it is doing" });
  const brief = (title: string) => health.getByRole("listitem", { name: title });
  const good = health.getByRole("img", { name: "good" });
  const next = health.locator("[aria-current=step]");
  await sandbox.addServer("demo", commands.demo);
  await app.open();
  await row("demo").click();
  await expect(brief("Problems")).toContainText("Not checked");
  await expect(good.or(next)).toHaveCount(0);
  await expect(overview.getByRole("status")).toHaveText("Disconnected");

  await button("Connect").click();
  await expect(next).toHaveText("Find bugs");
  await expect(brief("Problems").getByRole("img", { name: "good" })).toBeVisible();
  await expect(brief("Token cost")).toContainText(/\d tokens/);
  for (const word of ["Problems", "Hosts", "Bugs", "Token cost", "Types", "Changes"]) {
    await views.getByRole("button", { name: word }).click();
    await expect(page.getByRole("region", { name: word, exact: true })).toBeVisible();
    await expect(views.getByRole("button", { name: word })).toBeFocused();
  }
  await choose(page, "Compose a message");
  await expect(views.locator("[aria-current]")).toHaveText("Compose");
  await expect(tabs).toHaveText("demo");

  await page.setViewportSize({ width: 1024, height: 640 });
  await views.getByRole("button", { name: "Overview" }).click();
  await expect(overview.getByText("cancel_order")).toBeInViewport();
  await views.getByRole("button", { name: "More" }).click();
  await page.getByRole("menuitem", { name: "Types" }).click();
  await expect(views.locator("[aria-current]")).toHaveText("Types");
  await row("demo").click();
  await button("Disconnect").click();
  await expect(health).toContainText("As of the last connection.");
  await expect(good.or(next)).toHaveCount(0);
  expect((await sandbox.cli("history", "--jq", "length")).stdout.trim()).toBe("0");
  await button("Write a first test").click();
  await button("Save as test").click();
  await expect(dialog).toContainText("Folder");
  await page.keyboard.press("Escape");

  await page.evaluate(picking(cloneTracker(sandbox).folder));
  await button("Open a project").click();
  await row("tracker").click();
  await expect(health).toContainText("As of its snapshot.");
  await expect(brief("Tests")).toContainText(/\d of \d+ tools covered.*From reading 2 flows, not a run/);
  await button("Show tests").click();
  await button("Run").click();
  await dialog.getByRole("button", { name: /^Trust/ }).click();
  await row("tracker").click();
  await expect(brief("Tests")).toContainText("From a run: 2 flows passed");
});

test("a crash still leads to its bug, and a rename warns of the flows that it breaks", async ({
  app,
  page,
  sandbox,
}) => {
  const { button, dialog, overview, row } = frameOf(page);
  const folder = mkdtempSync(join(tmpdir(), "crash-"));
  const stdio = new URL("./servers/stdio.mjs", import.meta.url);
  const tools = "{ boom: { annotations: { readOnlyHint: true }, run: () => process.exit(1) } }";
  writeFileSync(join(folder, "crash.mjs"), `import { serve } from "${stdio}"; serve("crash", ${tools});`);
  writeFileSync(join(folder, "a.flow.yaml"), "version: 1\nsteps: [{server: crash, tool: boom}]\n");
  await sandbox.addServer("crash", ["node", join(folder, "crash.mjs")]);
  await app.open();
  await page.evaluate(`window.go.bridge.API.SetFlowFolder(${JSON.stringify(folder)})`);
  await row("crash").click();
  await button("Connect").click();
  await expect(overview.locator("[aria-current=step]")).toHaveText("Find bugs");
  await button("Find bugs").click();
  await row("crash").click();
  await expect(overview.getByRole("button", { name: "Fix 1 bug" })).toBeVisible();
  await expect(button("Retry")).toBeVisible();
  await choose(page, "Edit server");
  await dialog.getByRole("textbox", { name: "Name", exact: true }).fill("other");
  await expect(dialog).toContainText("The old name, crash, is used by 1 flow");
  rmSync(folder, { recursive: true });
});
