import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "@playwright/test";
import { choosing, flowFolder, node, port } from "./flows";
import { expect, test } from "./support/fixtures";
import { commands } from "./support/servers";
import { connect, responsePane } from "./support/steps";

const button = (page: Page, name: string) => page.getByRole("button", { name, exact: true });
const outcome = (page: Page) => page.locator("main header").getByRole("status");

test("a flow built with the mouse across two servers passes here and on the command line", async ({
  app,
  page,
  sandbox,
}) => {
  await sandbox.addServer("demo", commands.demo);
  await sandbox.addServer("everything", commands.everything);
  const folder = flowFolder(sandbox);
  const file = join(folder, "sums.flow.yaml");
  const text = () => readFileSync(file, "utf8");
  await app.open();
  await connect(page, "everything");
  await connect(page, "demo");
  await page.evaluate(choosing(folder));
  await button(page, "New flow").click();
  await page.getByRole("textbox", { name: "Name" }).fill("sums");
  await button(page, "Create").click();

  const canvas = page.getByRole("region", { name: "Canvas" });
  const step = page.getByRole("region", { name: "Step", exact: true });
  const dragIn = async (tool: string, x: number) => {
    await page.getByRole("textbox", { name: "Filter tools" }).fill(tool);
    await page
      .getByRole("treeitem", { name: tool, exact: true })
      .dragTo(canvas, { targetPosition: { x, y: 80 } });
  };
  await canvas.waitFor();
  await dragIn("search_products", 180);
  await step.getByRole("textbox", { name: "query" }).fill("tea");
  await dragIn("get-sum", 560);
  await step.getByRole("textbox", { name: "b", exact: true }).fill("40");
  await page
    .locator(port("search_products", "out", "total"))
    .dragTo(page.locator(port("get_sum", "in", "a")), { steps: 4 });
  const wired = step.getByRole("textbox", { name: "a", exact: true });
  await expect(wired).toHaveValue(`\${{ $total }}`);
  const expectation = '.text | contains("\\($total + 40)")';
  await step.getByRole("textbox", { name: "Add an expectation" }).fill(expectation);
  await page.keyboard.press("Enter");
  await expect(button(page, `Remove ${expectation}`)).toBeVisible();

  await button(page, "Run").click();
  await expect(outcome(page)).toContainText("Passed");
  await expect(page.locator(node("search_products"))).toContainText("Passed");
  await expect(responsePane(page)).toContainText("The sum of");
  await expect(wired).toHaveAttribute("aria-invalid", "false");
  expect(await sandbox.cli("run", file)).toMatchObject({ code: 0 });

  const built = text();
  const wire = page.getByLabel("Wire from search_products to a of get_sum");
  // A level wire has no height, which Playwright takes for being hidden.
  await wire.click({ force: true });
  await button(page, "Remove the wire").click();
  await expect(wire).toHaveCount(0);
  await page.locator(node("get_sum")).click();
  await page.keyboard.press("Delete");
  await expect(page.locator(node("get_sum"))).toHaveCount(0);
  for (const keys of ["z", "z", "Shift+z", "z"]) {
    const before = text();
    await page.keyboard.press(`ControlOrMeta+${keys}`);
    await expect.poll(text).not.toBe(before);
    await expect(button(page, "Redo")).toBeEnabled();
  }
  expect(text()).toBe(built);

  writeFileSync(file, built.replace("+ 40", "+ 1000"));
  const line = built.split("\n").findIndex((one) => one.includes("+ 40")) + 1;
  const failed = await sandbox.cli("run", file);
  expect(failed.code).toBe(1);
  expect(failed.stdout).toContain(`sums.flow.yaml:${line}: expected`);
  await button(page, "Run").click();
  await expect(responsePane(page).getByRole("alert")).toContainText(`Line ${line}`);
});

const asking = `version: 1
servers:
  shop: { command: patchbay, args: [demo], env: { SHOP: open } }
vars:
  order: null
steps:
  - id: cancel
    tool: cancel_order
    args:
      order_id: \${{ $order }}
`;

const unknown = `version: 1
steps:
  - { id: sum, server: patchbay, tool: jq, args: { filter: 1 + 1 }, expect: [.json == 3] }
  - { id: gone, server: patchbay, tool: vanished }
`;

test("a folder runs after asking for consent and variables, and follows its files", async ({
  app,
  page,
  sandbox,
}) => {
  const folder = flowFolder(sandbox, { asking, unknown });
  await app.open();
  await page.evaluate(choosing(folder));
  const flows = page.getByRole("region", { name: "Flows" });
  await button(page, "Run all flows").click();
  await expect(page.getByRole("dialog")).toContainText("patchbay demo");
  await page.getByLabel("$order").fill("A-1001");
  await button(page, "Trust and continue").click();

  await button(page, "1 question waiting").click();
  await expect(page.locator(node("cancel"))).toContainText("Asks");
  await responsePane(page).getByRole("button", { name: "Decline" }).click();
  await expect(flows.getByRole("status")).toHaveText("1 passed, 1 failed");

  await flows.getByRole("button", { name: /^unknown/ }).click();
  await expect(responsePane(page).getByRole("alert")).toContainText(
    /expected \.json == 3\s*expected:\s*3\s*got:\s*2/,
  );
  await expect(page.locator(node("gone"))).toContainText("unknown tool");
  await page.keyboard.press("ControlOrMeta+i");
  await page.getByRole("combobox").fill("wait");
  await page.getByRole("option", { name: /^Wait/ }).waitFor();
  await page.keyboard.press("Enter");
  await expect(page.locator(node("wait"))).toBeVisible();

  flowFolder(sandbox, { unknown: `${unknown}    \nstepz: []\n` });
  await expect(page.getByRole("region", { name: "File" }).getByRole("alert")).toContainText("Line 6");
});
