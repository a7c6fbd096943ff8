import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Locator, Page } from "@playwright/test";
import { expect, test } from "./support/fixtures";
import { commands } from "./support/servers";
import { connect, openTool, requestPane, responsePane, run } from "./support/steps";

const heightOf = async (part: Locator) => (await part.boundingBox())?.height ?? 0;

/** Whether a click on its lower edge would reach it, with no scrolling first. */
const isUncovered = (part: Locator) =>
  part.evaluate((element) => {
    const { left, bottom } = element.getBoundingClientRect();
    return element.contains(document.elementFromPoint(left + 10, bottom - 3));
  });

const focused = (page: Page) => page.locator(":focus");
const holdsFocus = (part: Locator) => expect(part.and(part.page().locator(":focus-within"))).toBeVisible();

async function choose(page: Page, text: string) {
  await page.keyboard.press("ControlOrMeta+k");
  await page.getByRole("dialog").getByRole("combobox").fill(text);
  await page.keyboard.press("Enter");
  await expect(page.getByRole("dialog")).toBeHidden();
}

test("the wire log gives way to a question, and takes its room back", async ({ app, page, sandbox }) => {
  await sandbox.addServer("demo", commands.demo);
  await page.setViewportSize({ width: 1440, height: 1400 });
  await app.open();
  await connect(page, "demo");
  await openTool(page, "cancel_order");
  await page.keyboard.press("ControlOrMeta+j");
  const log = page.getByRole("region", { name: "Wire log" });
  await page.getByRole("separator", { name: "Resize the wire log" }).hover();
  await page.mouse.down();
  await page.mouse.move(700, 500, { steps: 2 });
  await page.mouse.up();
  await expect.poll(() => heightOf(log)).toBeGreaterThan(800);

  const question = page.getByRole("region", { name: /^Question from/ });
  const reason = question.getByLabel("reason", { exact: true });
  await page.setViewportSize({ width: 1440, height: 873 });
  await run(page);
  await expect.poll(() => isUncovered(reason)).toBe(true);
  // As Problems does, the log opens over a question that is there already.
  await page.keyboard.press("ControlOrMeta+j");
  await page.setViewportSize({ width: 1024, height: 613 });
  await page.keyboard.press("ControlOrMeta+j");
  await expect(log).toBeVisible();
  await expect.poll(() => isUncovered(reason)).toBe(true);

  await question.getByRole("button", { name: "Decline" }).click();
  await holdsFocus(responsePane(page));
  await page.setViewportSize({ width: 1440, height: 1400 });
  await expect.poll(() => heightOf(log)).toBeGreaterThan(800);
});

const poet = (word: string, more = "") => `
import { serve, text } from ${JSON.stringify(join(import.meta.dirname, "servers/stdio.mjs"))};
const lines = [1, 2, 3, 4, 5, 6, 7, 8].map((line) => "${word} " + line).join("\\n");
serve("poet", { recite: { run: () => ({ content: [text(lines)] }) }, ${more} });`;

test("a small window leaves a result several lines beside Watch, changes and a diff", async ({
  app,
  page,
  sandbox,
}) => {
  const entry = join(sandbox.dir, "poet/server.mjs");
  mkdirSync(join(entry, ".."));
  writeFileSync(entry, poet("old"));
  await sandbox.addServer("poet", ["node", entry]);
  await page.setViewportSize({ width: 1024, height: 613 });
  await app.open();
  await connect(page, "poet");
  await openTool(page, "recite");
  await run(page);
  await expect(responsePane(page)).toContainText("old 1");
  await page.getByRole("button", { name: "Follow" }).click();
  await expect(page.getByRole("region", { name: "Watch" })).toContainText("Watching for changes");
  writeFileSync(entry, poet("new", "added: {}"));
  const diff = page.getByRole("region", { name: "Since the last result" });
  await expect(diff).toContainText("new 1");
  await expect(page.getByText("1 compatible")).toBeVisible();

  const result = responsePane(page).locator("[aria-busy]").first();
  await expect.poll(() => heightOf(result)).toBeGreaterThan(100);
  await page.keyboard.press("ControlOrMeta+j");
  await expect(page.getByRole("region", { name: "Wire log" })).toBeVisible();
  await expect.poll(() => heightOf(result)).toBeGreaterThan(100);
  await diff.getByRole("button", { name: /differences from/, expanded: false }).click();
  await expect.poll(() => isUncovered(diff.getByRole("button", { name: /new 1/ }))).toBe(true);
});

test("a structured result takes the height of its pane, and scrolls once", async ({ app, page, sandbox }) => {
  await sandbox.addServer("demo", commands.demo);
  await app.open();
  await connect(page, "demo");
  await openTool(page, "search_products");
  await run(page);
  const tree = responsePane(page).getByRole("group", { name: "structuredContent" });
  await expect(tree).toContainText("Sencha");
  const bottomOf = (part: Locator) => part.evaluate((element) => element.getBoundingClientRect().bottom);
  const gap = async () => Math.abs((await bottomOf(responsePane(page))) - (await bottomOf(tree)));
  await expect.poll(gap).toBeLessThan(2);
  await page.setViewportSize({ width: 1024, height: 613 });
  await expect.poll(() => heightOf(tree)).toBeLessThan(300);
  await expect.poll(gap).toBeLessThan(2);
});

test("the focus, a tab's view and a search of the history outlast what is closed", async ({
  app,
  page,
  sandbox,
}) => {
  await sandbox.addServer("demo", commands.demo);
  await sandbox.addServer("other", commands.load());
  await sandbox.cli("call", "other", "echo", "message=matcha or sencha");
  await app.open();
  await connect(page, "demo");
  await openTool(page, "search_products");
  await run(page, { query: "matcha" });
  await expect(responsePane(page).getByRole("status").first()).toContainText("OK");
  const raw = responsePane(page).getByRole("tab", { name: "Raw" });
  await raw.click();

  await page.keyboard.press("ControlOrMeta+f");
  await expect(focused(page)).toHaveAccessibleName("Search");
  await page.keyboard.press("Escape");
  await expect(page.getByRole("textbox", { name: "Search", exact: true })).toBeHidden();
  await holdsFocus(responsePane(page));
  await page.keyboard.press("ControlOrMeta+/");
  await holdsFocus(page.getByRole("dialog"));
  await page.keyboard.press("Escape");
  await holdsFocus(responsePane(page));

  await choose(page, "token cost");
  await expect(page.getByRole("region", { name: "Token cost" })).toBeVisible();
  await holdsFocus(page.getByRole("main"));
  await page.keyboard.press("ControlOrMeta+w");
  await expect(raw).toHaveAttribute("aria-selected", "true");
  await holdsFocus(requestPane(page));
  await openTool(page, "track_parcel");
  await requestPane(page).getByRole("textbox").first().click();
  await page.keyboard.press("Control+Shift+Tab");
  await expect(requestPane(page).getByRole("textbox", { name: "query" })).toBeFocused();

  const history = page.getByRole("complementary", { name: "History" });
  const search = history.getByRole("textbox", { name: "Search the history" });
  const scope = history.getByRole("tab", { selected: true });
  const hits = history.locator("[data-call]");
  await choose(page, "close other tabs");
  await page.keyboard.press("ControlOrMeta+w");
  await holdsFocus(page.getByRole("main"));
  await search.fill("matcha");
  await expect(hits).toHaveCount(2);
  await hits.first().click();
  await expect(responsePane(page)).toBeVisible();
  await expect(scope).toHaveText("All");
  await expect(hits).toHaveCount(2);

  await history.getByRole("tab", { name: "Server" }).click();
  await search.fill("nowhere");
  await expect(history.getByText("No calls match.", { exact: true })).toBeVisible();
  await search.fill("sencha");
  await history.getByRole("button", { name: "Show them in All" }).click();
  await expect(scope).toHaveText("All");
  await expect(hits).toHaveCount(1);
});
