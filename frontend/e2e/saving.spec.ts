import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "./support/fixtures";
import { commands } from "./support/servers";
import { connect } from "./support/steps";
import { Workbench } from "./workbench";

test("clicked values and selected history become flows that pass headless", async ({
  app,
  page,
  sandbox,
}) => {
  const bench = new Workbench(page);
  const dialog = page.getByRole("dialog");
  const choose = (name: string | RegExp) => page.getByRole("menuitem", { name }).click();
  const file = (name: string) => join(sandbox.dir, `${name}.flow.yaml`);
  const text = (name: string) => readFileSync(file(name), "utf8");
  await sandbox.addServer("shop", commands.demo);
  await app.open();
  await connect(page, "shop");

  await bench.openTool("echo_arguments");
  await bench.writeJson('{"order id":12345678901234567891,"ratio":1.0}');
  await bench.run();
  await bench.response.getByText("12345678901234567891").click();
  await choose(/^Equals/);
  await dialog.getByLabel("Folder").fill(sandbox.dir);
  await page.keyboard.press("Enter");
  await expect(dialog).toBeHidden();
  await bench.response.getByText('"ratio"').click();
  await choose("Capture");
  await expect(page.getByText("Captured as $ratio in echo_arguments").first()).toBeVisible();
  expect(text("echo_arguments")).toContain('["order id"] == 12345678901234567891');

  await bench.openTool("cancel_order");
  await bench.run();
  await bench.question.button("Decline").click();
  await expect(bench.response).toContainText("was kept");
  await page.keyboard.press("ControlOrMeta+s");
  await dialog.getByLabel("Flow", { exact: true }).selectOption("echo_arguments");
  await dialog.getByRole("button", { name: "Save" }).click();
  await expect(dialog).toBeHidden();
  await bench.response.getByText("was kept").click();
  await choose(/^Equals/);
  await expect.poll(() => text("echo_arguments")).toMatch(/decline: true[\s\S]*\.text == /);

  await page.getByRole("list", { name: "Calls" }).getByRole("button").first().click();
  await page.keyboard.press("Shift+ArrowDown");
  await page.keyboard.press("ControlOrMeta+s");
  await dialog.getByLabel("Name").fill("both");
  await page.keyboard.press("Enter");
  await expect(dialog).toBeHidden();
  expect(text("both")).toMatch(/tool: echo_arguments[\s\S]*tool: cancel_order[\s\S]*decline: true/);
  expect(await sandbox.cli("run", file("echo_arguments"), file("both"))).toMatchObject({ code: 0 });
});

test("a tool's name in code leads to its server's types", async ({ app, page, sandbox }) => {
  const bench = new Workbench(page);
  await sandbox.addServer("tea-shop", commands.demo);
  await app.open();
  await connect(page, "tea-shop");
  await bench.openTool("cancel_order");
  await bench.view("Schema");
  await page.getByRole("button", { name: "teaShop.cancelOrder" }).click();
  const types = page.getByRole("region", { name: "Types" });
  await expect(types).toContainText("cancelOrder(");
  await types.getByRole("tab", { name: "names.json" }).click();
  await expect(types).toContainText('"cancelOrder": "cancel_order"');
});
