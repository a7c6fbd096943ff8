import type { Page } from "@playwright/test";
import { expect, test } from "./support/fixtures";
import { paths } from "./support/paths";
import { Workbench } from "./workbench";

test("a draft keeps its line breaks through an edit, and outlives its pruned call", async ({
  app,
  page,
  sandbox,
}) => {
  const bench = new Workbench(page);
  const printed = async (...args: string[]) => (await sandbox.cli(...args)).stdout;
  await sandbox.addServer("demo", [paths.cli, "demo"]);
  await sandbox.cli("tools", "demo");
  await app.open();
  await bench.openTool("search_products");
  await bench.form.type("query", "scrap");
  await page.getByRole("button", { name: "Reset arguments" }).click();
  await bench.writeJson(String.raw`{"query":"a\r\nb\rc"}`);
  await bench.view("Form");
  await bench.form.field("query").press("Control+Home");
  await page.keyboard.type("xy");
  await bench.run();
  await expect.poll(() => printed("history", "show", "1")).toContain(String.raw`xya\r\nb\rc`);

  await page.getByRole("button", { name: /^Replay/ }).click();
  await expect
    .poll(() => printed("history", "--jq", 'map(select(.outcome == "ok")) | length'))
    .toContain("2");
  await sandbox.cli("history", "prune", "demo");
  await app.restart();
  await expect(bench.form.field("query")).toHaveValue("xya\nb\nc");
  await page.getByRole("button", { name: "Restore draft" }).click();
  await expect(bench.form.field("query")).toHaveValue("scrap");
});

async function openSearch(page: Page) {
  const bench = new Workbench(page);
  await bench.openTool("search_products");
  return bench;
}

test.describe("with the demo", () => {
  test.use({ permissions: ["clipboard-read", "clipboard-write"] });

  test.beforeEach(async ({ app, sandbox }) => {
    await sandbox.addServer("demo", [paths.cli, "demo"]);
    await sandbox.cli("tools", "demo");
    await app.open();
  });

  test("a paste, an edit beside a lone CR and an undo send what they show", async ({ page, sandbox }) => {
    const bench = await openSearch(page);
    await page.evaluate(() => navigator.clipboard.writeText("one\ntwo"));
    const cases = [
      { from: "one\r\ntwo", keys: ["Control+a", "Control+v"], to: "one\ntwo" },
      { from: "a\rb\rc", keys: ["Control+Home", "ArrowDown", "Enter", "X"], to: "a\r\rXb\rc" },
      { from: "one\r\ntwo", keys: ["Control+a", "Delete", "Control+z"], to: "one\r\ntwo" },
    ];
    for (const [at, { from, keys, to }] of cases.entries()) {
      await bench.writeJson(JSON.stringify({ query: from }));
      await bench.view("Form");
      await bench.form.field("query").focus();
      for (const key of keys) await page.keyboard.press(key);
      await bench.run();
      const shown = async () => (await sandbox.cli("history", "show", String(at + 1))).stdout;
      await expect.poll(shown).toContain(JSON.stringify(to));
    }
  });

  test("after a restart a past call is not set aside on top of a draft", async ({ app, page, sandbox }) => {
    const bench = await openSearch(page);
    await bench.form.type("query", "scrap");
    await page.getByRole("button", { name: "Reset arguments" }).click();
    await bench.form.type("query", "kettle");
    await bench.run();
    await expect.poll(async () => (await sandbox.cli("history", "show", "1")).stdout).toContain("products");
    await page.waitForTimeout(400); // for the tabs to be saved
    await app.restart();
    await expect(bench.form.field("query")).toHaveValue("kettle");
    await page.getByRole("button", { name: "Reset arguments" }).click();
    await expect(bench.form.field("query")).toHaveValue("");
    await page.getByRole("button", { name: "Restore draft" }).click();
    await expect(bench.form.field("query")).toHaveValue("scrap");
  });
});
