import { expect, test } from "./support/fixtures";
import { commands } from "./support/servers";
import { connect, openTool, responsePane, run } from "./support/steps";

test.beforeEach(async ({ app, page, sandbox }) => {
  await sandbox.addServer("load", commands.load());
  await app.open();
  await connect(page, "load");
});

test("a 10 MB result is paged, searched and filtered", async ({ page }) => {
  const response = responsePane(page);
  await openTool(page, "blob");
  await run(page, { bytes: 10_000_000 });
  const rows = response.getByRole("group", { name: "Document" });
  await expect(rows).toContainText("BLOB_10000000_OK");
  expect(await response.locator("*").count()).toBeLessThan(1000);

  await response.getByRole("button", { name: "Search" }).click();
  await page.keyboard.type('"row-100000"');
  await expect(rows.locator("[aria-current]")).toHaveText('"name": "row-100000",');
  await expect(rows.locator("[aria-current]")).toBeInViewport();
  await page.keyboard.press("Escape");

  await response.getByRole("button", { name: "Filter with jq" }).click();
  await page.keyboard.type(".rows[54321].name");
  await expect(rows).toHaveText('"row-54321"');
});

test("10,000 notifications are all kept, and the log opens at its tail", async ({ page }) => {
  const response = responsePane(page);
  await openTool(page, "flood");
  await run(page, { count: 10_000 });
  await expect(response.getByRole("article")).toContainText("FLOOD_10000_DONE");

  // The request and the result are events too.
  await response.getByRole("tab", { name: "Events 10,002" }).click();
  const log = response.getByRole("log");
  await expect(log.getByText("flood line 10000 of 10000")).toBeInViewport();
  await log.evaluate((element) => element.scrollTo(0, element.scrollHeight / 2));
  await expect(log.getByText("flood line 5005 of 10000")).toBeInViewport();
  await log.press("Home");
  await expect(log.getByText("flood line 1 of 10000")).toBeInViewport();
  expect(await log.getByRole("button").count()).toBeLessThan(60);
});
