import type { Page } from "@playwright/test";
import { frameOf } from "./shell";
import { expect, test } from "./support/fixtures";
import { commands } from "./support/servers";
import { connect, openTool, responsePane, run } from "./support/steps";

const hostsPane = (page: Page) => page.getByRole("region", { name: "Hosts", exact: true });
const showHosts = (page: Page) => frameOf(page).views.getByRole("button", { name: "Hosts" }).click();

test("a cell says what a host does to a tool, and the choice of hosts is remembered", async ({
  app,
  page,
  sandbox,
}) => {
  await sandbox.addServer("demo", commands.demo);
  await app.open();
  await connect(page, "demo");
  await showHosts(page);
  const hosts = hostsPane(page);
  await expect(hosts.getByRole("listitem").filter({ hasText: "Bedrock" })).toContainText("Takes every tool");

  await hosts.getByRole("button", { name: "OpenAI strict", exact: true }).click();
  await hosts.getByRole("button", { name: "OpenAI strict refuses search_products" }).click();
  const details = page.getByRole("region", { name: "Details" });
  await expect(details).toContainText("inputSchema/properties/category is not required");
  await expect(details.getByRole("link", { name: "anomalyco/opencode#13737" })).toBeVisible();
  await expect(details).toContainText("2026-02-15");

  await hosts.getByRole("button", { name: "OpenAI strict", exact: true }).click();
  await expect(details).toBeHidden();
  await hosts.getByRole("button", { name: "Gemini", exact: true }).click();
  await page.keyboard.press("ControlOrMeta+Shift+M");
  await showHosts(page);
  await expect(hosts.getByRole("columnheader")).toHaveText([
    "Tool",
    "Claude",
    "OpenAI",
    "VS Code",
    "Cursor",
    "Bedrock",
  ]);
});

test("a long list is drawn only as far as it is seen", async ({ app, page, sandbox }) => {
  await sandbox.addServer("many", commands.load(5000));
  await app.open();
  await connect(page, "many");
  await showHosts(page);
  const hosts = hostsPane(page);
  await hosts.getByRole("button", { name: "VS Code refuses The whole list" }).click();
  await expect(page.getByRole("region", { name: "Details" })).toContainText("over the limit of 128");
  expect(await hosts.getByRole("row").count()).toBeLessThan(60);
  await hosts.getByRole("table").evaluate((table) => table.parentElement?.parentElement?.scrollTo(0, 1e7));
  await expect(hosts.locator('[aria-rowindex="5005"]')).toBeInViewport();
});

test("a server is called as a host, and a result is shown as its model gets it", async ({
  app,
  page,
  sandbox,
}) => {
  await sandbox.addServer("load", commands.load());
  await app.open();
  await page.getByRole("treeitem", { name: "load", exact: true }).click();
  await page.keyboard.press("ControlOrMeta+E");
  await page.getByRole("combobox", { name: "Connect as" }).selectOption("Codex");
  await expect(page.getByText("what Codex does: elicitation, apps")).toBeVisible();
  await page.getByRole("dialog").getByRole("button", { name: /^Save/ }).click();
  await connect(page, "load");
  await expect(page.getByText(", as codex")).toBeVisible();

  await openTool(page, "echo");
  await run(page, { message: "Steep the leaves for three minutes. ".repeat(400) });
  const response = responsePane(page);
  await response.getByRole("tab", { name: "Model" }).click();
  await expect(response).toContainText("so Codex cuts out the middle");
  await response.getByRole("button", { name: "Show the cut" }).click();
  await expect(response.getByText("is cut out here")).toBeInViewport();
  await response.getByRole("combobox", { name: "Host" }).selectOption("Bedrock");
  await expect(response).toContainText("What AgentCore gives its model is not known.");
});
