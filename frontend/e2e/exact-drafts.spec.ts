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
