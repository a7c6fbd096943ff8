import { mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Locator, Page } from "@playwright/test";
import { picking } from "./project";
import { draftShop } from "./shop";
import { expect, test } from "./support/fixtures";
import { openTool, requestPane, responsePane } from "./support/steps";

const button = (within: Page | Locator, name: string | RegExp) =>
  within.getByRole("button", { name, exact: true });
const pane = (page: Page) => page.getByRole("region", { name: "Bugs", exact: true });
const verdict = (page: Page) => pane(page).getByRole("status").last();
const findings = (page: Page) => page.getByRole("list", { name: "Findings" }).getByRole("listitem");
const bugsTab = (page: Page) => button(page.getByLabel("Open tabs"), "shop");

test("one click finds bugs, which lead to their call, their form and a flow, and are gone after a save", async ({
  app,
  page,
  sandbox,
}) => {
  const shop = draftShop(sandbox);
  await sandbox.addServer("shop", shop.command);
  await app.open();
  await page.getByRole("treeitem", { name: "shop", exact: true }).click();
  await button(page, "Find bugs").click();
  await expect(findings(page).first()).toBeVisible();
  await page.keyboard.press("Escape");
  await expect(verdict(page)).toHaveText("Cancelled");
  await expect(pane(page)).toContainText("did not get to its end");
  await expect(pane(page).getByRole("checkbox", { name: "wipe_orders destructive" })).not.toBeChecked();

  await pane(page).getByRole("textbox", { name: "Most calls" }).fill("100");
  await pane(page).getByRole("textbox", { name: "Seed" }).fill("7");
  await pane(page).getByRole("checkbox", { name: "restock" }).check();
  await page.keyboard.press("Control+Enter");
  await expect(verdict(page)).toHaveText(/^\d+ bugs$/);
  await expect(pane(page)).toContainText(/seed 7.*The bound on calls cut the run short/);
  await pane(page).getByRole("checkbox", { name: "restock" }).uncheck();
  await expect(button(page, "Retry")).toBeDisabled();
  await pane(page).getByRole("checkbox", { name: "restock" }).check();

  await openTool(page, "product_rating");
  const sku = requestPane(page).getByRole("textbox", { name: "sku" });
  await sku.fill("my draft");
  await bugsTab(page).click();
  const rating = findings(page).filter({ hasText: "product_rating" });
  await rating.getByRole("button").click();
  await button(rating, "Open in the form").click();
  await expect(sku).toHaveValue(/^[A-Z]{3}-\d+$/);
  await expect(button(requestPane(page), /Restore/)).toBeVisible();
  await bugsTab(page).click();
  await button(rating, "Show the call").click();
  await expect(responsePane(page)).toContainText("average");
  await expect(page.getByRole("img", { name: "From Find bugs" }).first()).toBeVisible();

  await bugsTab(page).click();
  await button(rating, "Save as a flow").click();
  const flows = join(sandbox.dir, "flows");
  mkdirSync(flows);
  await page.getByRole("textbox", { name: "Folder" }).fill(flows);
  await page.keyboard.press("Enter");
  await expect.poll(() => readdirSync(flows)).toEqual(["product_rating-broken-output-schema.flow.yaml"]);

  // A followed call is made again too, and the retry does not restart the server under it.
  await button(rating, "Show the call").click();
  await button(page, "Run").click();
  await button(page, /^Follow/).click();
  await bugsTab(page).click();
  await expect(pane(page)).toContainText("Watching for changes");
  shop.mend();
  await expect(verdict(page)).toHaveText("All that were found are gone");
  await expect(rating).toContainText("Gone");
  const followed = await sandbox.cli(
    "history",
    "--source",
    "window",
    "--jq",
    'map(.outcome == "cancelled") | tojson',
  );
  expect(followed.stdout).toContain("[false,false]");
});

test("another machine is confirmed by name, and a project's tests list findings that can be saved", async ({
  app,
  page,
  sandbox,
}) => {
  const shop = draftShop(sandbox);
  // The shop ignores its arguments, so nothing goes there.
  await sandbox.addServer("far", [...shop.command, "https://shop.example.com/mcp"]);
  const file = "version: 1\nservers: {tea: {command: node, args: [server.mjs]}}\nfuzz: {calls: 100}\n";
  writeFileSync(join(shop.folder, "patchbay.yaml"), file);
  await app.open();
  await page.getByRole("treeitem", { name: "far", exact: true }).click();
  await button(page, "Find bugs").click();
  await expect(page.getByRole("dialog", { name: "Find bugs on shop.example.com?" })).toBeVisible();
  await page.keyboard.press("Escape");
  await button(page, "Run").click();
  await button(page, "I may test this host").click();
  await expect(verdict(page)).toHaveText("Finding bugs");
  await page.getByRole("treeitem", { name: "far", exact: true }).click();
  await button(page, "Finding bugs in far").click();
  await page.keyboard.press("Control+w");
  await expect.poll(() => page.evaluate(`go.bridge.API.Fuzz("far")`)).toMatchObject({ state: "cancelled" });

  await page.evaluate(picking(shop.folder));
  await page.keyboard.press("Control+o");
  await button(page.getByRole("region", { name: "Tests", exact: true }), "Run").click();
  await button(page.getByRole("dialog"), /^Trust/).click();
  await expect(button(page, /Fuzz tea/)).toContainText(/Failed.*errors.*seed 0/);
  const count = findings(page).filter({ hasText: "count_orders" });
  await count.getByRole("button").click();
  await button(count, "Save as a flow").click();
  await expect(page.getByRole("region", { name: "Tests", exact: true })).toContainText(
    "count_orders-invalid-message",
  );
});
