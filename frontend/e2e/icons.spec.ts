import { join } from "node:path";
import { frameOf } from "./shell";
import { expect, test } from "./support/fixtures";
import { connect } from "./support/steps";

test("icons are drawn beside labels that stay in line, and a refused one is explained", async ({
  app,
  page,
  sandbox,
}) => {
  const { overview, request } = frameOf(page);
  const row = (name: string) => page.getByRole("treeitem", { name, exact: true });
  await sandbox.addServer("s", ["node", join(import.meta.dirname, "servers/pictured.mjs")]);
  await app.open();
  await connect(page, "s");
  for (const name of ["s", "themed", "raster", "note://a", "note://{id}", "greet"])
    await expect(row(name).locator("img")).toBeVisible();
  await expect(overview).toContainText("Not shown for Scripted: its SVG has more than a plain drawing");
  await expect(row("scripted").locator("img")).toHaveCount(0);
  const left = async (name: string, label: string) => (await row(name).getByText(label).boundingBox())?.x;
  expect(await left("themed", "Themed")).toBe(await left("plain", "Plain"));

  await page.emulateMedia({ colorScheme: "dark" });
  await expect(row("black_glyph").locator("img")).toHaveCSS("filter", /invert/);

  await row("slow").click();
  await request.getByRole("checkbox", { name: "Run as a task" }).check();
  await expect(request.getByRole("note")).toContainText("will be an ordinary call");
});
