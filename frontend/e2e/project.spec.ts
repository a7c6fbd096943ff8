import { existsSync, mkdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "@playwright/test";
import { cloneTracker, picking } from "./project";
import { expect, test } from "./support/fixtures";
import { commands } from "./support/servers";
import { openTool, requestPane, responsePane, run } from "./support/steps";

const button = (page: Page, name: string | RegExp) => page.getByRole("button", { name, exact: true });
const bar = (page: Page) => page.getByRole("region", { name: "Project", exact: true });
const testsPane = (page: Page) => page.getByRole("region", { name: "Tests", exact: true });
const summary = (page: Page) => testsPane(page).getByRole("status");

async function openFolder(page: Page, folder: string) {
  await page.evaluate(picking(folder));
  await page.keyboard.press("Control+o");
}

async function pick(page: Page, environment: string) {
  await button(page, /^Environment:/).click();
  await page.getByRole("menuitem", { name: environment }).click();
  await expect(button(page, `Environment: ${environment}`)).toBeVisible();
}

test("a clone starts nothing, asks once, passes in both environments, and says what an edit breaks", async ({
  app,
  page,
  sandbox,
}) => {
  const { folder, read, edit } = cloneTracker(sandbox);
  const started = join(folder, "started");
  edit(
    "server.mjs",
    "const revisions",
    `(await import("node:fs")).writeFileSync("started", "");\nconst revisions`,
  );
  await app.open();
  await page.evaluate(picking(folder));
  await button(page, "Open a folder").click();

  await expect(summary(page)).toHaveText("Not run yet");
  await expect(page.getByRole("treeitem", { name: "rename_issue" })).toHaveAttribute("title", /untested/);
  await expect(page.getByRole("treeitem", { name: "get_issue" })).not.toHaveAttribute("title", /untested/);
  await button(page, "Run").click();
  const approval = page.getByRole("dialog", { name: "Trust tracker?" });
  await expect(approval.getByRole("heading", { level: 3 })).toHaveText([
    /tracker\s*dev/,
    /tracker\s*staging/,
  ]);
  await expect(approval).toContainText("TRACKER_PROJECT=QA");
  await button(page, "Cancel").click();
  await expect(summary(page)).toHaveText("Not run yet");
  expect(existsSync(started)).toBe(false);

  await button(page, "Run").click();
  await button(page, "Trust and continue").click();
  await expect(summary(page)).toHaveText("4 passed");
  await expect(testsPane(page)).toContainText("4 of 5 tools");
  expect(existsSync(started)).toBe(true);

  await pick(page, "staging");
  await expect(summary(page)).toHaveText("4 outdated");
  await expect(testsPane(page)).toContainText("This ran in the environment dev.");
  await page.keyboard.press("Control+Enter");
  await expect(summary(page)).toHaveText("4 passed");

  await test.step("a filter lists and runs only what it names", async () => {
    edit("flows/limits.flow.yaml", "length == 3", "length == 4");
    edit("tracker.mjs", 'name: "rename_issue"', 'name: "retitle_issue"');
    await page.getByRole("textbox", { name: "Filter tests" }).fill("list_issues");
    await expect(testsPane(page).getByTitle("Open the flow")).toHaveText([/limits/]);
    await button(page, "Run").click();
    await expect(summary(page)).toHaveText("1 failed · 3 passed");
    await expect(testsPane(page)).toContainText("1 of 4 cases failed");
    await expect(testsPane(page).getByRole("alert")).toContainText("length == 4");
    await page.getByRole("textbox", { name: "Filter tests" }).clear();
  });

  await test.step("a changed definition fails the snapshot until that is updated", async () => {
    await button(page, "Run").click();
    await expect(testsPane(page)).toContainText("2 changes from snapshots/tracker.json");
    await button(page, "Update snapshots").click();
    await expect(testsPane(page)).toContainText("Wrote snapshots/tracker.json");
    expect(read("snapshots/tracker.json")).toContain("retitle_issue");
  });

  await test.step("a broken file is shown by line, and a new command is asked about", async () => {
    edit("patchbay.yaml", "failOn: warning", "failOn: sometimes");
    await expect(bar(page).getByRole("alert")).toContainText(/Line 19.*failOn/);
    edit("patchbay.yaml", "failOn: sometimes", "failOn: warning");
    edit("patchbay.yaml", "TRACKER_PROJECT: QA", "TRACKER_PROJECT: OTHER");
    await expect(button(page, "Review and trust")).toBeVisible();
    await button(page, "Run all flows").click();
    await expect(approval.getByRole("heading", { level: 3 })).toHaveText([/tracker\s*staging/]);
    await expect(bar(page).getByRole("alert")).toBeHidden();
    await button(page, "Trust and continue").click();
    await expect(testsPane(page)).toContainText('startswith($project + "-")');
  });

  await test.step("a variable with no value is asked for", async () => {
    edit("flows/limits.flow.yaml", "steps:", "vars: { size: null }\nsteps:");
    edit("flows/limits.flow.yaml", "length == 4", "length == ($size | tonumber)");
    await button(page, "Run").click();
    await page.getByLabel(/^\$size/).fill("3");
    await page.keyboard.press("Enter");
    await expect(summary(page)).toHaveText("1 failed · 3 passed");
    await expect(testsPane(page).getByTitle("Open the flow")).toHaveText([
      /^Failed.*lifecycle/,
      /^Passed.*limits/,
    ]);
  });
});

test("a call keeps to its environment, and can be compared with another", async ({ app, page, sandbox }) => {
  const { folder } = cloneTracker(sandbox);
  await app.open();
  await expect(button(page, "Open a folder")).toBeVisible();
  await openFolder(page, folder);
  await openTool(page, "list_issues");
  await run(page, { limit: 1 });
  await button(page, "Trust and continue").click();
  await expect(responsePane(page)).toContainText("SANDBOX-");

  await pick(page, "staging");
  await expect(
    responsePane(page).getByTitle("This call went to dev, and staging is picked now"),
  ).toBeVisible();
  await button(page, "Replay the call as it was").click();
  await expect(
    page.getByText("Not sent: this call went to dev, and staging is picked.").first(),
  ).toBeVisible();
  await button(page, "Switch to dev").click();

  await button(page, "Compare in staging").click();
  const diff = page.getByRole("dialog", { name: "Compare calls" });
  await expect(diff).toContainText(/dev.*staging.*SANDBOX.*QA/);
  await page.keyboard.press("Escape");
  const rows = page.getByRole("complementary", { name: "History" }).locator("[data-call]");
  await expect(rows).toHaveText([/staging/, /dev/, /dev/]);

  await page.evaluate("go.bridge.API.CopyText = async (text) => void (globalThis.copied = text)");
  await button(page, "Call menu").click();
  await page.getByRole("menuitem", { name: "Copy as patchbay command" }).click();
  await expect
    .poll(() => page.evaluate("globalThis.copied"))
    .toBe(`patchbay call tracker list_issues --args '{"limit":1}' -e dev`);

  await app.restart();
  await expect(requestPane(page).getByRole("textbox", { name: "limit" })).toHaveValue("1");
  await openTool(page, "rename_issue");
  await button(page, "Compare in staging…").click();
  await expect(page.getByRole("dialog")).toContainText("marked destructive");
  await button(page, "Cancel").click();

  await page.getByRole("treeitem", { name: "tracker", exact: true }).click();
  await button(page, "Server menu").click();
  await expect(page.getByRole("menuitem", { name: /Edit|Remove|Export/ })).toHaveCount(0);
  await page.getByRole("menuitem", { name: "Compare definitions with staging" }).click();
  await expect(page.getByRole("dialog")).toContainText("dev and staging have the same definitions.");
  await button(page, "Done").click();

  await button(page, "Project: tracker").click();
  await page.getByRole("menuitem", { name: "Close the project" }).click();
  await expect(bar(page)).toBeHidden();
  await page.getByRole("region", { name: "Recorded servers" }).getByRole("button").click();
  await button(page, "Open the project").click();
  await expect(button(page, "Environment: dev")).toBeVisible();
});

test("a folder becomes a project of a saved server, and takes another when its call is saved", async ({
  app,
  page,
  sandbox,
}) => {
  const folder = join(sandbox.dir, "shop");
  mkdirSync(folder);
  await sandbox.addServer("store", commands.demo);
  await sandbox.addServer("echoes", commands.load());
  await app.open();
  await page.getByRole("treeitem", { name: "echoes" }).click();
  await button(page, "Connect").click();
  await openFolder(page, folder);
  await expect(button(page, "Make the project")).toBeDisabled();
  await page.getByRole("checkbox", { name: /^store/ }).check();
  await expect(page.getByRole("region", { name: "patchbay.yaml" })).toContainText("store:");
  expect(existsSync(join(folder, "patchbay.yaml"))).toBe(false);
  await button(page, "Make the project").click();
  await expect(page.getByRole("list", { name: "Written" }).getByRole("listitem")).toHaveText(
    ["patchbay.yaml", ".gitignore", "snapshots/store.json", "flows/store.flow.yaml"].map(
      (file) => `Wrote ${file}`,
    ),
  );
  await button(page, "Run the tests").click();
  await expect(summary(page)).toHaveText("3 passed");

  await openTool(page, "echo");
  await button(page, "Save as test").click();
  await button(page, "Save").click();
  await button(page, "Use the project's server store").click();
  await expect(page.getByRole("dialog")).toBeHidden();
  rmSync(join(folder, "flows/echo.flow.yaml"));
  await button(page, "Save as test").click();
  await expect(page.getByRole("dialog").getByRole("list", { name: "Steps" })).toContainText("store");
  await page.getByRole("dialog").getByLabel("Name").fill("echo");
  await button(page, "Choose again").click();
  await button(page, "Add it to the project").click();
  await expect(page.getByRole("dialog")).toBeHidden();
  await expect.poll(() => existsSync(join(folder, "flows/echo.flow.yaml"))).toBe(true);
  expect(readFileSync(join(folder, "flows/echo.flow.yaml"), "utf8")).toContain("server: echoes");
  expect(readFileSync(join(folder, "patchbay.yaml"), "utf8")).toContain("echoes:");
  await expect(page.getByRole("treeitem", { name: "echoes", exact: true }).first()).toHaveAttribute(
    "title",
    /a saved server has the same name/,
  );
});
