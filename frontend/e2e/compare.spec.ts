import { frameOf } from "./shell";
import { expect, test } from "./support/fixtures";
import { commands } from "./support/servers";

test("a replay is compared with its earlier run, and a destructive one asks first", async ({
  app,
  page,
  sandbox,
}) => {
  const { calls, response } = frameOf(page);
  await sandbox.addServer("shop", commands.demo);
  await sandbox.cli("call", "shop", "cancel_order");
  await sandbox.cli("call", "shop", "search_products", "limit=2");
  await sandbox.cli("call", "shop", "search_products", "limit=3");
  await app.open();

  await calls.nth(0).click();
  await response.getByRole("button", { name: "Replay the call as it was" }).click();
  await response.getByRole("button", { name: "Compare" }).click();
  const comparison = page.getByRole("dialog", { name: "Compare calls" });
  await expect(comparison).toContainText("The arguments and results are the same.");
  await page.keyboard.press("Escape");
  await response.getByRole("tab", { name: "Events" }).click();
  await expect(response.getByRole("figure", { name: "Timeline" }).getByTitle(/^result/)).toBeVisible();

  await calls.nth(1).click({ modifiers: ["ControlOrMeta"] });
  await calls.nth(2).click({ modifiers: ["ControlOrMeta"] });
  await calls.nth(2).click({ button: "right" });
  await page.getByRole("menuitem", { name: "Compare", exact: true }).click();
  await expect(comparison.getByRole("button", { name: ".limit" }).getByRole("insertion")).toHaveText("3");
  await comparison.getByRole("button", { name: ".structuredContent.products[2]" }).click();
  await expect(comparison.getByRole("region", { name: "The change in full" })).toContainText('"sku"');
  await page.keyboard.press("Escape");

  await calls.last().click();
  await calls.last().click({ button: "right" });
  await page.getByRole("menuitem", { name: "Replay", exact: true }).click();
  const question = page.getByRole("dialog", { name: "Replay cancel_order?" });
  await expect(question).toContainText("marks this tool as destructive");
  await question.getByRole("button", { name: "Cancel" }).click();
  await expect(calls).toHaveCount(4);
});

test("Compare goes when the earlier run is pruned", async ({ app, page, sandbox }) => {
  const { button, calls } = frameOf(page);
  await sandbox.addServer("shop", commands.demo);
  await sandbox.cli("call", "shop", "search_products", "limit=2");
  await app.open();
  await calls.first().click();
  await button("Replay the call as it was").click();
  await expect(button("Compare")).toBeVisible();
  await sandbox.cli("history", "pin", "2");
  await sandbox.cli("history", "prune", "shop");
  await expect(calls).toHaveCount(1);
  await expect(button("Compare")).toBeHidden();
});
