import { existsSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { choose, frameOf } from "./shell";
import { expect, test } from "./support/fixtures";
import { Workbench } from "./workbench";

const server = join(import.meta.dirname, "servers/corners.mjs");

test("the corners of forms, results and dialogs say what is so", async ({ app, page, sandbox }) => {
  const bench = new Workbench(page);
  const { form, response } = bench;
  const { button, dialog, filter, row } = frameOf(page);
  const broken = join(sandbox.dir, "broken");
  await sandbox.addServer("corners", [process.execPath, server, broken]);
  await app.open();
  await row("corners").click();
  await button("Connect").click();

  await test.step("a tuple starts unset, and numbers are read as people write them", async () => {
    await bench.openTool("plot");
    await expect(form.field("at.0")).toHaveAttribute("placeholder", "Required");
    await form.type("at.1", "7");
    await form.type("scale", ".5");
    await bench.run();
    await expect(response).toContainText('got {"at":[null,7],"scale":0.5}');
    await form.type("at.0", "3");
    await form.field("scale").fill("null");
    await bench.run();
    await expect(response).toContainText('got {"at":[3,7],"scale":null}');
  });

  await test.step("the load dialog says why it refuses a count", async () => {
    await choose(page, "load test");
    await dialog.getByLabel("Calls").fill("1.5");
    await expect(dialog.getByLabel("Calls")).toHaveAccessibleDescription(/whole number/);
    await dialog.getByRole("button", { name: "Cancel" }).click();
  });

  await test.step("the first save makes a folder under ~, and no toast covers the canvas's buttons", async () => {
    await page.keyboard.press("Control+s");
    await dialog.getByLabel("Folder").fill("~/new/flows");
    await dialog.getByRole("button", { name: "Save", exact: true }).click();
    await expect(dialog).toBeHidden();
    expect(existsSync(join(sandbox.env.HOME ?? "", "new/flows/plot.flow.yaml"))).toBe(true);
    const toast = page.locator("li", { hasText: /^Saved/ });
    await toast.hover(); // which keeps it there
    await page.getByRole("region", { name: "Flows" }).getByRole("button", { name: /^plot/ }).press("Enter");
    await expect(async () => {
      const [above, zoom] = [await toast.boundingBox(), await button("Zoom in").boundingBox()];
      expect(above && zoom && (above.y + above.height <= zoom.y || zoom.x + zoom.width <= above.x)).toBe(
        true,
      );
    }).toPass();
  });

  await test.step("a long string wraps to the pane, and is still found", async () => {
    await bench.openTool("story");
    await bench.run();
    const rows = response.getByRole("group", { name: "Document" });
    await expect(rows).toContainText("The end");
    await expect.poll(() => rows.evaluate((list) => list.scrollWidth - list.clientWidth)).toBe(0);
    await response.getByRole("button", { name: "Search" }).click();
    await page.keyboard.type("end");
    await expect(rows.locator("[aria-current]")).toContainText("end");
  });

  await test.step("a blob of text is read, beside plain stderr that has no line break", async () => {
    await bench.openTool("diary");
    await bench.run();
    await expect(response).toContainText("Dear diary,");
    await expect(response.getByRole("region", { name: "Server's stderr" })).toContainText("WARN out of ink");
  });

  await test.step("Undo brings back the tree, and a prompt offers to connect for suggestions", async () => {
    await filter.fill("");
    await row("corners").click({ button: "right" });
    await page.getByRole("menuitem", { name: "Remove server" }).click();
    await expect(row("corners")).toBeHidden();
    await page.locator("li", { hasText: "Removed corners" }).getByRole("button", { name: "Undo" }).click();
    await expect(row("plot")).toBeVisible();
    await bench.openTool("greet");
    await button("Connect for suggestions").click();
    await form.field("who").click();
    await expect(page.getByRole("option", { name: "Ada" })).toBeVisible();
  });

  await test.step("Problems says that a restart failed", async () => {
    const problems = page.getByRole("region", { name: "Problems" });
    await page.keyboard.press("Control+Shift+m");
    writeFileSync(broken, "");
    await choose(page, "disconnect");
    await expect(page.getByRole("contentinfo")).toContainText("Disconnected");
    await choose(page, "connect");
    await expect(problems.getByRole("alert")).toContainText("SyntaxError: missing )");
    rmSync(broken);
    await problems.getByRole("button", { name: "Retry" }).click();
    await expect(problems.getByText("SyntaxError")).toBeHidden();
  });

  await test.step("an import that has gone stale is read again", async () => {
    await button("Add server").click();
    await dialog.getByRole("textbox").fill(JSON.stringify({ mcpServers: { late: { command: "one" } } }));
    await page.keyboard.press("Enter");
    await expect(button("Import 1 server")).toBeVisible();
    await sandbox.addServer("late", ["other"]);
    await button("Import 1 server").click();
    await button("Read again").click();
    await expect(dialog.getByText("Name in use")).toBeVisible();
  });
});
