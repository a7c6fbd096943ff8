import { join } from "node:path";
import { defineConfig } from "@playwright/test";
import { launchOptions } from "./e2e/support/browser";
import { paths } from "./e2e/support/paths";

export default defineConfig({
  testDir: "e2e",
  testMatch: "*.spec.ts",
  globalSetup: "./e2e/support/build.ts",
  outputDir: join(paths.out, "results"),
  // Each test runs a browser, a native window and its servers.
  workers: 1,
  forbidOnly: Boolean(process.env.CI),
  timeout: 90_000,
  expect: { timeout: 20_000 },
  reporter: "list",
  use: {
    viewport: { width: 1440, height: 900 },
    actionTimeout: 20_000,
    screenshot: "only-on-failure",
    launchOptions,
  },
});
