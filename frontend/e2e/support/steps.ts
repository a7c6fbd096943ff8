import type { Page } from "@playwright/test";

export const requestPane = (page: Page) => page.getByRole("region", { name: "Request", exact: true });
export const responsePane = (page: Page) => page.getByRole("region", { name: "Response", exact: true });

/** Opens the overview of a saved server, and connects it. */
export async function connect(page: Page, server: string) {
  await page.getByRole("treeitem", { name: server, exact: true }).click();
  await page.getByRole("button", { name: "Connect", exact: true }).click();
}

/** Opens a tool from the tree. The tree is virtual, so this goes through its filter. */
export async function openTool(page: Page, tool: string) {
  await page.getByRole("textbox", { name: "Filter tools" }).fill(tool);
  await page.getByRole("treeitem", { name: tool, exact: true }).click();
}

/** Fills one-line fields of the open tool's form, and runs it. */
export async function run(page: Page, fields: Record<string, string | number> = {}) {
  for (const [name, value] of Object.entries(fields)) {
    await requestPane(page).getByRole("textbox", { name }).fill(String(value));
  }
  await page.getByRole("button", { name: "Run", exact: true }).click();
}
