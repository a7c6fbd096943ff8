import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "@playwright/test";
import { recordBrowser } from "./protocol";
import { paths } from "./support/paths";
import { freePort, until } from "./support/processes";
import type { Sandbox } from "./support/sandbox";

interface Issued {
  grant: string;
  access_token: string;
  refresh_token: string;
}

/** Serves servers/protected.mjs, and hands what the app would open in a browser to tabs beside `page`. */
export async function serveProtected(
  sandbox: Sandbox,
  page: Page,
  settings: { lifetime?: number; clients?: object[] } = {},
) {
  const port = await freePort();
  const script = join(paths.frontend, "e2e/servers/protected.mjs");
  const server = sandbox.start(process.execPath, [
    script,
    JSON.stringify({ port, lifetime: 3600, ...settings }),
  ]);
  await server.untilListening(port);
  const opened = recordBrowser(sandbox);
  const issued = (): Issued[] =>
    [...server.output.matchAll(/^issued (.*)\n/gm)].map(([, json]) => JSON.parse(json ?? ""));
  let taken = 0;
  return {
    url: `http://127.0.0.1:${port}/mcp`,
    issuer: `http://127.0.0.1:${port}/tenants/notes`,
    opened,
    /** SIGSTOP makes the server and its issuer hang. */
    signal: (name: NodeJS.Signals) => server.child.kill(name),
    issued,
    untilExpired: () =>
      until("the tokens to expire", () =>
        issued().every(({ access_token }) => claimsOf(access_token).exp * 1000 < Date.now()),
      ),
    /** Waits for the app to open its next address, and loads it. */
    async nextTab() {
      const address = await until("the app to open a browser", () => opened()[taken]);
      taken++;
      const tab = await page.context().newPage();
      await tab.goto(address);
      return tab;
    },
  };
}

export async function approve(tab: Page) {
  await tab.getByLabel("Account").fill("tester");
  await tab.getByRole("button", { name: "Approve" }).click();
}

export function claimsOf(token: string): { exp: number; client_id: string } {
  return JSON.parse(Buffer.from(token.split(".")[1] ?? "", "base64url").toString());
}

/** Every byte under a folder, as text. */
export function contentsOf(folder: string): string {
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => readFileSync(join(entry.parentPath, entry.name), "latin1"))
    .join("\n");
}
