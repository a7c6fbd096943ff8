import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "@playwright/test";
import { paths } from "./support/paths";
import { freePort } from "./support/processes";
import type { Sandbox } from "./support/sandbox";

/** Serves servers/modern.mjs until the sandbox goes, and gives its URL. */
export async function serveModern(sandbox: Sandbox): Promise<string> {
  const port = await freePort();
  const script = join(paths.frontend, "e2e/servers/modern.mjs");
  await sandbox.start(process.execPath, [script, String(port)]).untilListening(port);
  return `http://127.0.0.1:${port}/mcp`;
}

/** Puts a script in the browser's place, and gives a way to list the addresses that it was handed. */
export function recordBrowser(sandbox: Sandbox): () => string[] {
  const script = join(sandbox.dir, "browser");
  const log = `${script}.log`;
  writeFileSync(script, '#!/bin/sh\nprintf "%s\\n" "$1" >> "$0.log"\n', { mode: 0o755 });
  sandbox.env.BROWSER = script;
  return () => (existsSync(log) ? readFileSync(log, "utf8").trim().split("\n") : []);
}

export const button = (page: Page, name: string) => page.getByRole("button", { name, exact: true });

/** Opens a resource, a template or a prompt from the tree. */
export async function openEntry(page: Page, name: string) {
  await page
    .getByRole("textbox", { name: /^Filter/ })
    .first()
    .fill(name);
  await page.getByRole("treeitem", { name, exact: true }).click();
}
