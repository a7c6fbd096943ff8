import { mkdtempSync, readdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test as base, expect, type Page } from "@playwright/test";
import { paths } from "./paths";
import { freePort, type Program } from "./processes";
import { type Display, Sandbox, startDisplay } from "./sandbox";

/**
 * The backend always opens a window of its own, on the page at /. That one is left blank and the real one
 * is at /app/, so that only the copy under test runs.
 */
function layOutAssets(folder: string) {
  writeFileSync(join(folder, "index.html"), "<!doctype html><html><head></head><body></body></html>");
  symlinkSync(paths.dist, join(folder, "app"));
  for (const name of readdirSync(paths.dist)) {
    if (name !== "index.html") symlinkSync(join(paths.dist, name), join(folder, name));
  }
}

/** The page in Chromium, talking to the real Go backend. */
export class App {
  private backend?: Program;

  constructor(
    private readonly page: Page,
    private readonly sandbox: Sandbox,
    private readonly assets: string,
  ) {}

  /** Starts the backend and loads the page. Seed the sandbox first to launch with saved servers. */
  async open() {
    const port = await freePort();
    const address = `127.0.0.1:${port}`;
    this.backend = this.sandbox.start(paths.dev, [], { devserver: address, assetdir: this.assets });
    await this.backend.untilListening(port);
    await this.page.goto(`http://${address}/app/`);
  }

  async quit() {
    await this.page.goto("about:blank");
    await this.backend?.stop();
  }

  /** Gives the backend no time to store anything more. */
  kill() {
    this.backend?.child.kill("SIGKILL");
  }

  async restart() {
    await this.quit();
    await this.open();
  }
}

interface Fixtures {
  /** Variables for the window and the CLI; `undefined` unsets one. */
  appEnv: NodeJS.ProcessEnv;
  sandbox: Sandbox;
  app: App;
}

export const test = base.extend<Fixtures, { display: Display; assets: string }>({
  display: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's dependencies from this pattern.
    async ({}, use) => {
      const display = await startDisplay();
      await use(display);
      await display.stop();
    },
    { scope: "worker" },
  ],
  assets: [
    // biome-ignore lint/correctness/noEmptyPattern: as above.
    async ({}, use) => {
      const folder = mkdtempSync(join(tmpdir(), "patchbay-assets-"));
      layOutAssets(folder);
      await use(folder);
      rmSync(folder, { recursive: true });
    },
    { scope: "worker" },
  ],
  appEnv: [{}, { option: true }],
  sandbox: async ({ display, appEnv }, use, info) => {
    const sandbox = new Sandbox(display, appEnv);
    await use(sandbox);
    if (info.status !== info.expectedStatus) await info.attach("output", { body: sandbox.output() });
    await sandbox.dispose();
  },
  app: async ({ page, sandbox, assets }, use) => {
    const uncaught: string[] = [];
    page.on("pageerror", ({ stack, message }) => {
      // Wails' development script draws its overlay before the page has a body, and throws.
      if (!/^.*(\n.*\/wails\/ipc\.js.*)+$/.test(stack ?? "")) uncaught.push(stack || message);
    });
    await use(new App(page, sandbox, assets));
    expect(uncaught, "uncaught errors in the page").toEqual([]);
  },
});

export { expect };
