import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "./support/fixtures";
import { commands } from "./support/servers";
import { connect, openTool, requestPane, responsePane } from "./support/steps";

test("a load test needs consent to its count, can be cancelled, and opens again from the history", async ({
  app,
  page,
  sandbox,
}) => {
  await sandbox.addServer("load", commands.load(0));
  await app.open();
  await connect(page, "load");
  await openTool(page, "echo");
  await requestPane(page).getByRole("textbox", { name: "message" }).fill("hi");
  await page.getByRole("button", { name: "Load test", exact: true }).click();

  const dialog = page.getByRole("dialog", { name: "Load test echo" });
  await expect(dialog).toContainText('"hi"');
  await dialog.getByRole("checkbox", { name: "Run echo 100 times" }).check();
  await dialog.getByRole("textbox", { name: "Calls" }).fill("100000000");
  const start = dialog.getByRole("button", { name: "Make 100,000,000 calls" });
  await expect(start).toBeDisabled();
  await dialog.getByRole("checkbox", { name: "Run echo 100,000,000 times" }).check();
  await start.click();

  const response = responsePane(page);
  const plot = response.getByRole("img", { name: "Latency distribution" });
  await expect(plot).toBeVisible();
  await expect(response.getByRole("status")).toHaveText("Running");
  await page.getByRole("button", { name: "Cancel", exact: true }).click();
  await expect(response.getByRole("status")).toHaveText("Cancelled");

  await page.getByRole("button", { name: "Run", exact: true }).click();
  await expect(response).toContainText("ECHO:hi");
  const rows = page.getByRole("complementary", { name: "History" }).getByRole("listitem");
  await expect(rows).toHaveCount(2);
  await rows.getByRole("img", { name: "From a load test" }).click();
  await expect(plot).toBeVisible();
  await expect(response).toContainText("of 100,000,000");
});

test("Test again repeats that test, whatever the form holds by now", async ({ app, page, sandbox }) => {
  const message = requestPane(page).getByRole("textbox", { name: "message" });
  const dialog = page.getByRole("dialog", { name: "Load test echo" });
  const start = async () => {
    await dialog.getByRole("checkbox", { name: "Run echo 3 times" }).check();
    await dialog.getByRole("button", { name: "Make 3 calls" }).click();
  };
  await sandbox.addServer("load", commands.load(0));
  await app.open();
  await connect(page, "load");
  await openTool(page, "echo");
  await message.fill("tested");
  await page.getByRole("button", { name: "Load test", exact: true }).click();
  await dialog.getByRole("textbox", { name: "Calls" }).fill("3");
  await start();
  await expect(responsePane(page).getByRole("status")).toHaveText("OK");

  await message.fill("typed since");
  await page.getByRole("button", { name: "Test again" }).click();
  await expect(dialog).toContainText('"tested"');
  await start();
  await expect(page.getByRole("img", { name: "From a load test" })).toHaveCount(2);
  await expect(message).toHaveValue("typed since");
});

test("a report says which errors are merged, and offers a restart when calls go unanswered", async ({
  app,
  page,
  sandbox,
}) => {
  const entry = join(sandbox.dir, "failing.mjs");
  writeFileSync(
    entry,
    `import { serve, text } from ${JSON.stringify(join(import.meta.dirname, "servers/stdio.mjs"))};
let code = 1000;
serve("failing", {
  refuse: { run: () => ({ isError: true, content: [text("code " + code++)] }) },
  hang: { run: () => new Promise(() => {}) },
});`,
  );
  await sandbox.addServer("failing", ["node", entry]);
  await app.open();
  await connect(page, "failing");
  const load = async (tool: string) => {
    await openTool(page, tool);
    await page.getByRole("button", { name: "Load test", exact: true }).click();
    await page.getByRole("checkbox", { name: `Run ${tool} 100 times` }).check();
    await page.getByRole("button", { name: "Make 100 calls" }).click();
  };
  const restart = page.getByRole("button", { name: "Restart the server" });
  await load("refuse");
  await expect(responsePane(page).getByRole("status")).toHaveText("Ended with errors");
  await expect(page.getByRole("region", { name: "Errors by cause" })).toContainText("several messages100");
  await expect(restart).toBeHidden();

  await load("hang");
  await expect(responsePane(page).getByRole("status")).toHaveText("Running");
  await page.getByRole("button", { name: "Cancel", exact: true }).click();
  await restart.click();
  await expect(page.getByText("Restarted failing", { exact: true })).toBeVisible();
});
