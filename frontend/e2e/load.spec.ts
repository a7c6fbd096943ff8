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
