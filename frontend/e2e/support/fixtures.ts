import { test as base, expect, type Page } from "@playwright/test";
import { paths } from "./paths";
import { freePort, type Program } from "./processes";
import { type Display, Sandbox, startDisplay } from "./sandbox";

/** The page in Chromium, talking to the real Go backend. */
export class App {
  private backend?: Program;

  constructor(
    private readonly page: Page,
    private readonly sandbox: Sandbox,
  ) {}

  /** Starts the backend and loads the page. Seed the sandbox first to launch with saved servers. */
  async open() {
    const port = await freePort();
    const address = `127.0.0.1:${port}`;
    this.backend = this.sandbox.start(paths.dev, [], { devserver: address, assetdir: paths.dist });
    await this.backend.untilListening(port);
    await this.page.goto(`http://${address}/`);
  }

  async quit() {
    await this.page.goto("about:blank");
    await this.backend?.stop();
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

export const test = base.extend<Fixtures, { display: Display }>({
  display: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's dependencies from this pattern.
    async ({}, use) => {
      const display = await startDisplay();
      await use(display);
      await display.stop();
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
  app: async ({ page, sandbox }, use) => {
    const uncaught: string[] = [];
    page.on("pageerror", ({ stack, message }) => {
      // Wails' development script draws its overlay before the page has a body, and throws.
      if (!/^.*(\n.*\/wails\/ipc\.js.*)+$/.test(stack ?? "")) uncaught.push(stack || message);
    });
    await use(new App(page, sandbox));
    expect(uncaught, "uncaught errors in the page").toEqual([]);
  },
});

export { expect };
