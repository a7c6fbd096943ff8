import { join } from "node:path";
import type { Page } from "@playwright/test";
import { paths } from "./support/paths";
import { freePort } from "./support/processes";
import type { Sandbox } from "./support/sandbox";

const script = (file: string) => join(paths.frontend, "e2e/servers", file);

export const unruly = (fault: "banner" | "exit" | "flood") => [process.execPath, script("unruly.mjs"), fault];

/** Serves HTTP 500 until the sandbox goes, and gives its URL. */
export async function serveBroken(sandbox: Sandbox): Promise<string> {
  const port = await freePort();
  await sandbox.start(process.execPath, [script("broken-http.mjs"), String(port)]).untilListening(port);
  return `http://127.0.0.1:${port}/mcp`;
}

/** The parts of the wire log. */
export function wireOf(page: Page) {
  const drawer = page.getByRole("region", { name: "Wire log" });
  const log = drawer.getByRole("log");
  const rows = log.getByRole("button");
  return {
    drawer,
    log,
    rows,
    row: (hasText: string | RegExp) => rows.filter({ hasText }),
    body: drawer.getByRole("region", { name: "Frame" }),
    search: drawer.getByRole("textbox", { name: "Filter frames" }),
    control: (name: string | RegExp) => drawer.getByRole("button", { name, exact: true }),
  };
}
