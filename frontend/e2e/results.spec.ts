import { appendFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import AxeBuilder from "@axe-core/playwright";
import { expect, test } from "./support/fixtures";
import { commands } from "./support/servers";
import { connect, openTool, responsePane, run } from "./support/steps";

test.beforeEach(async ({ app, page, sandbox }) => {
  await sandbox.addServer("content", commands.content);
  await app.open();
  await connect(page, "content");
});

test("every kind of content is shown in order, and server text stays text", async ({ page }) => {
  const elsewhere: string[] = [];
  page.on("request", (request) => request.url().includes("example.invalid") && elsewhere.push(request.url()));
  await openTool(page, "kinds");
  await run(page);

  const blocks = responsePane(page).getByRole("article");
  await expect(blocks).toContainText([
    "Plain words, <i>kept</i> as text.",
    "Release notes",
    '"z": 1.0,"id": 9007199254740993',
    "image/png",
    "audio/wav",
    /notes:\/\/today.*Embedded words/,
    /files:\/\/data\.bin.*Binary data/,
    /Quarterly report.*files:\/\/report\.csv.*Sales by region/,
    '"type": "hologram"',
  ]);
  await expect(blocks.nth(3).locator("img")).toHaveJSProperty("naturalWidth", 1);
  await blocks
    .nth(4)
    .locator("audio")
    .evaluate((audio: HTMLAudioElement) => audio.play());
  await expect(blocks.nth(4).locator("audio")).toHaveJSProperty("duration", 1);

  const markdown = blocks.nth(1);
  await expect(markdown).toContainText("# Release notes");
  await markdown.getByRole("button", { name: "Show as Markdown" }).click();
  await expect(markdown.getByRole("cell", { name: "2× quicker" })).toBeVisible();
  await expect(markdown).toContainText('<b id="raw-html">Not bold</b>');
  await expect(markdown.getByRole("link")).toHaveText(["the guide", "Image: Remote chart"]);
  expect(elsewhere).toEqual([]);
  await markdown.getByRole("button", { name: "Show source" }).click();
  await expect(markdown).toContainText("# Release notes");

  for (const colorScheme of ["light", "dark"] as const) {
    await page.emulateMedia({ colorScheme });
    const { violations } = await new AxeBuilder({ page }).include('[aria-label="Response"]').analyze();
    expect(violations).toEqual([]);
  }
});

test("structured content folds, and can be searched and filtered", async ({ page }) => {
  const response = responsePane(page);
  await openTool(page, "order");
  await run(page);
  await expect(response.getByRole("article")).toContainText(["Order 7 is paid.", "Corner Bakery"]);

  await response.getByRole("button", { name: "Fold line 3" }).click();
  await expect(response).toContainText('"customer": {5 lines},');
  await expect(response).not.toContainText("Corner Bakery");

  await response.getByRole("button", { name: "Filter with jq" }).click();
  const filter = response.getByRole("textbox", { name: "jq filter" });
  await filter.fill(".customer.tags | reverse");
  await expect(response.getByRole("group", { name: "Document" })).toHaveText('["weekly","wholesale"]');
  await filter.fill(".customer |");
  await expect(response.getByRole("alert")).toContainText("unexpected EOF");
  await filter.press("Escape");

  await response.getByRole("tab", { name: "Raw" }).click();
  await response.getByRole("button", { name: "Fold line 1", exact: true }).click();
  await expect(response).not.toContainText("jsonrpc");
  await page.keyboard.press("ControlOrMeta+f");
  await page.keyboard.type("PAID");
  await expect(response.getByText("1 of 2")).toBeVisible();
  await page.keyboard.press("Enter");
  await expect(response.locator("[aria-current]")).toHaveText('"paid": true,');
  await expect(response.locator("mark")).toHaveText(["paid", "paid"]);
});

test("text that only repeats the structured content is shown once", async ({ page }) => {
  await openTool(page, "twin");
  await run(page);
  await expect(responsePane(page).getByRole("article")).toHaveText([
    /^structuredContent.*also sent as text.*Corner Bakery/,
  ]);
});

test("a tool error, a protocol error and a dead server each say what they are", async ({ page, sandbox }) => {
  const response = responsePane(page);
  await openTool(page, "refuse");
  await run(page);
  await expect(response.getByRole("status")).toContainText("Tool error");
  await expect(response).toContainText("No such order.");

  await openTool(page, "reject");
  await run(page);
  await expect(response.getByRole("status")).toContainText("Protocol error");
  await expect(response.getByRole("alert")).toContainText(/The region is missing.*-32602.*"field": "region"/);

  await openTool(page, "crash");
  await run(page, { marker: join(sandbox.dir, "crashed") });
  await expect(response.getByRole("status")).toContainText("Failed");
  await expect(response.getByRole("alert")).toContainText("fatal: the database is locked");
  await response.getByRole("button", { name: "Retry" }).click();
  await expect(response).toContainText("Recovered.");

  await openTool(page, "nothing");
  await run(page);
  await expect(response).toContainText("The result has no content");
});

test("a running call shows progress and events while the old result stays put", async ({ page, sandbox }) => {
  const response = responsePane(page);
  await openTool(page, "hold");
  await run(page, { gate: sandbox.dir });
  const result = response.getByRole("article");
  await expect(result).toContainText("Released.");
  const before = await result.boundingBox();

  const gate = join(sandbox.dir, "gate");
  await run(page, { gate });
  await expect(response.getByRole("status")).toContainText(/Running.*1 of 4 · Warming up/);
  await expect(response.getByRole("progressbar")).toHaveAttribute("aria-valuenow", "25");
  await expect(response.getByRole("log")).toContainText("The cache is cold");
  await expect(response.locator('[aria-busy="true"]')).toContainText("Released.");
  expect(await result.boundingBox()).toEqual(before);

  writeFileSync(gate, "");
  await expect(response.getByRole("status")).toContainText("OK");
  await expect(response.locator('[aria-busy="false"]')).toContainText("Released.");

  await response.getByRole("tab", { name: "Events" }).click();
  await response.getByRole("button", { name: /The cache is cold/ }).click();
  const frame = response.getByRole("region", { name: "Frame" });
  await expect(frame).toContainText('"level": "warning"');
  await page.keyboard.press("ArrowDown");
  await expect(frame).toContainText('"total": 4');
  await page.keyboard.press("Escape");
  await expect(frame).toBeHidden();
});

test("the log follows its tail until the user scrolls up", async ({ page, sandbox }) => {
  const response = responsePane(page);
  const file = join(sandbox.dir, "lines");
  const add = (word: string) =>
    appendFileSync(file, Array.from({ length: 200 }, (_, i) => `${word} ${i + 1}.\n`).join(""));
  add("early");
  await openTool(page, "relay");
  await run(page, { file });
  const log = response.getByRole("log");
  await expect(log.getByText("early 200.")).toBeInViewport();
  add("next");
  await expect(log.getByText("next 200.")).toBeInViewport();

  await log.hover();
  await page.mouse.wheel(0, -260);
  await expect(log.getByText("next 200.")).not.toBeInViewport();
  const height = () => log.evaluate((element) => element.scrollHeight);
  const before = await height();
  add("late");
  await expect.poll(height).toBe(before + 200 * 26);
  await expect(log.getByText("next 185.")).toBeInViewport();

  await log.press("End");
  add("last");
  await expect(log.getByText("last 200.")).toBeInViewport();
});

test("2,000 blocks are all within reach, and few are in the page", async ({ page }) => {
  const response = responsePane(page);
  await openTool(page, "many");
  await run(page);
  await expect(response.getByText("Block 1.")).toBeVisible();
  await expect(async () => {
    await response.getByRole("feed").evaluate((feed) => feed.scrollTo(0, feed.scrollHeight));
    await expect(response.getByText("Block 2000.")).toBeInViewport({ timeout: 500 });
  }).toPass();
  expect(await response.getByRole("article").count()).toBeLessThan(40);
});

test("ten million rows scroll by the row, and to either end", async ({ page }) => {
  const response = responsePane(page);
  await openTool(page, "tall");
  await run(page);
  const rows = response.getByRole("group", { name: "Document" });
  await expect(rows.getByText('"first"')).toBeInViewport();
  await rows.press("End");
  await expect(rows.getByText('"last"')).toBeInViewport({ ratio: 1 });

  await response.getByRole("button", { name: "Search" }).click();
  await page.keyboard.type("middle");
  const middle = rows.locator("[aria-current]");
  await expect(middle).toHaveText('"middle",');
  const top = async () => (await middle.boundingBox())?.y ?? Number.NaN;
  const before = await top();
  await rows.hover();
  await page.mouse.wheel(0, 60);
  await expect.poll(top).toBeCloseTo(before - 60, 0);

  await rows.evaluate((element) => element.scrollTo(0, 0));
  await rows.getByRole("button", { name: "Fold line 1" }).click();
  await expect(rows).toHaveText("[10,000,003 lines]");
});
