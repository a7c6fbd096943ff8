import { join } from "node:path";
import { defineConfig } from "@playwright/test";
import { testLaunchOptions } from "./e2e/support/browser";
import { paths } from "./e2e/support/paths";

export default defineConfig({
  testDir: "e2e",
  testMatch: "*.spec.ts",
  globalSetup: "./e2e/support/build.ts",
  outputDir: join(paths.out, "results"),
  // A test mostly waits for one process after another, so a second keeps two cores busy. Each worker has a
  // display of its own. The tests of one file take turns, so those that share the sign-in port stay in one.
  workers: 2,
  forbidOnly: Boolean(process.env.CI),
  timeout: 90_000,
  expect: { timeout: 20_000 },
  reporter: "list",
  use: {
    viewport: { width: 1440, height: 900 },
    actionTimeout: 20_000,
    screenshot: "only-on-failure",
    launchOptions: testLaunchOptions,
  },
});
