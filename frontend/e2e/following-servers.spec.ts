import { appendFileSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "@playwright/test";
import { flowFolder, openFlow } from "./flows";
import { choose } from "./shell";
import { expect, test } from "./support/fixtures";
import type { Sandbox } from "./support/sandbox";
import { connect, openTool, requestPane, responsePane, run } from "./support/steps";

const source = (log: string, version: string, methods: string) => `
import { appendFileSync } from "node:fs";
import { serve, text } from ${JSON.stringify(join(import.meta.dirname, "servers/stdio.mjs"))};
const run = () => {
  appendFileSync(${JSON.stringify(log)}, "${version} ");
  return { content: [text("version ${version}")] };
};
serve("notes", { put: { run } }, { ${methods} });`;

/** Saves a server that logs each call under the version of its source. */
async function addServer(sandbox: Sandbox, name: string) {
  const entry = join(sandbox.dir, name, "server.mjs");
  const log = join(sandbox.dir, "sent.log");
  const save = (version: string, methods = "") => writeFileSync(entry, source(log, version, methods));
  mkdirSync(join(entry, ".."));
  appendFileSync(log, "");
  save(`${name}1`);
  await sandbox.addServer(name, ["node", entry]);
  return { save, sent: () => readFileSync(log, "utf8") };
}

const flowOn = (...servers: string[]) =>
  `version: 1\nsteps:\n${servers.map((server) => `  - { server: ${server}, tool: put }\n`).join("")}`;

const outcomeOf = (page: Page) => page.locator("main header").getByRole("status");
const followButton = (page: Page) => page.getByRole("button", { name: /^Follow/ });

async function runAndFollow(page: Page, outcome = "Passed") {
  await page.getByRole("button", { name: "Run", exact: true }).click();
  await expect(outcomeOf(page)).toContainText(outcome);
  await followButton(page).click();
  await expect(followButton(page)).toHaveAttribute("aria-pressed", "true");
}

async function setBuild(page: Page, command: string) {
  await page
    .getByRole("region", { name: "Watch" })
    .getByRole("button", { name: /settings/ })
    .click();
  await page.getByLabel("Build command").fill(command);
  await page.keyboard.press("Enter");
  await expect(page.getByRole("dialog")).toBeHidden();
}

test("a save that breaks tools/list still reruns the followed call", async ({ app, page, sandbox }) => {
  const a = await addServer(sandbox, "a");
  await app.open();
  await connect(page, "a");
  await openTool(page, "put");
  await run(page);
  await followButton(page).click();
  await expect(page.getByText("Watching for changes")).toBeVisible();
  a.save("a2", `"tools/list": () => { throw new Error("broken"); }`);
  await expect(responsePane(page)).toContainText("version a2");
  await expect(requestPane(page)).toContainText("a failed to list its tools");
  await openFlow(page, sandbox, flowOn("a"));
  await expect(page.getByLabel("Step step1")).toContainText("tools not listed");
});

test.describe("a followed call", () => {
  let a: Awaited<ReturnType<typeof addServer>>;

  test.beforeEach(async ({ app, page, sandbox }) => {
    a = await addServer(sandbox, "a");
    await app.open();
    await connect(page, "a");
    await openTool(page, "put");
    await run(page);
    await followButton(page).click();
    await expect(page.getByText("Watching for changes")).toBeVisible();
  });

  test("is not sent to a new server of the same name", async ({ page, sandbox }) => {
    await sandbox.cli("remove", "a");
    await sandbox.addServer("a", ["node", join(sandbox.dir, "a/server.mjs")], "--env", "STAGE=live");
    await expect(followButton(page)).toHaveAttribute("aria-pressed", "false");
  });

  test("ends when its server is pointed at another command", async ({ page, sandbox }) => {
    const config = join(sandbox.dir, "mcp.json");
    const args = [join(sandbox.dir, "a/server.mjs"), "--live"];
    writeFileSync(config, JSON.stringify({ mcpServers: { a: { command: "node", args } } }));
    await sandbox.cli("import", config, "--replace");
    await expect(followButton(page)).toHaveAttribute("aria-pressed", "false");
  });

  test("ends when only its server's environment changes", async ({ page, sandbox }) => {
    const config = join(sandbox.dir, "mcp.json");
    const live = { command: "node", args: [join(sandbox.dir, "a/server.mjs")], env: { STAGE: "live" } };
    writeFileSync(config, JSON.stringify({ mcpServers: { a: live } }));
    await sandbox.cli("import", config, "--replace");
    await expect(followButton(page)).toHaveAttribute("aria-pressed", "false");
  });

  test("ends when Watch is turned off behind the page's back", async ({ page }) => {
    await page.evaluate(`go.bridge.API.SetWatch("a", { on: false, paths: [], build: "" })`);
    await expect(followButton(page)).toHaveAttribute("aria-pressed", "false");
  });

  test("goes on under its server's new name", async ({ page }) => {
    await choose(page, "Edit server");
    await page.getByRole("dialog").getByRole("textbox", { name: "Name", exact: true }).fill("renamed");
    await page.getByRole("button", { name: "Save" }).click();
    await expect(page.getByRole("dialog")).toBeHidden();
    await expect(page.getByText("Watching for changes")).toBeVisible();
    await expect(followButton(page)).toHaveAttribute("aria-pressed", "true");
    expect(a.sent()).toBe("a1 ");
  });
});

test("a failed build is never called a restart", async ({ app, page, sandbox }) => {
  const a = await addServer(sandbox, "a");
  await app.open();
  await openFlow(page, sandbox, flowOn("a"));
  await runAndFollow(page);
  await setBuild(page, "exit 1");
  const watch = page.getByRole("region", { name: "Watch" });
  a.save("a2");
  await expect(watch).toContainText("the build failed");

  await followButton(page).click();
  await runAndFollow(page, "Outdated");
  await expect(outcomeOf(page).getByTitle("before the latest change to a was built")).toBeVisible();
  await expect(watch).toContainText("the build failed");

  await setBuild(page, "exit 0");
  await expect(watch.getByRole("status")).toHaveText("Watching. Restarted after server.mjs changed");
  await expect(outcomeOf(page)).toContainText("Passed");
});

test("a followed flow heeds all of its servers", async ({ app, page, sandbox }) => {
  const a = await addServer(sandbox, "a");
  await addServer(sandbox, "b");
  await app.open();
  const file = await openFlow(page, sandbox, flowOn("a"));
  await runAndFollow(page);

  file.save(flowOn("a", "b"));
  await expect(page.getByText("since b is not watched").first()).toBeVisible();
  await expect(followButton(page)).toHaveAttribute("aria-pressed", "false");
  await runAndFollow(page);
  expect(a.sent()).toBe("a1 a1 b1 ");
  await expect(page.getByRole("region", { name: "Watch" })).toHaveText([/^aWatching/, /^bWatching/]);

  // One server's save does not undo the other's Disconnect.
  await page.getByRole("treeitem", { name: "b", exact: true }).click();
  await choose(page, "disconnect");
  await expect(page.getByText("Watching starts when the server connects")).toBeVisible();
  a.save("a2");
  await expect(page.getByText("once b is connected").first()).toBeVisible();
  expect(a.sent()).toBe("a1 a1 b1 ");
  await page.getByRole("main").getByRole("button", { name: "Connect", exact: true }).first().click();
  await expect.poll(a.sent).toBe("a1 a1 b1 a2 b1 ");
});

test("a followed flow whose file was gone at the restart runs when it is back", async ({
  app,
  page,
  sandbox,
}) => {
  const a = await addServer(sandbox, "a");
  await app.open();
  const file = await openFlow(page, sandbox, flowOn("a"));
  await runAndFollow(page);
  rmSync(join(file.folder, "mine.flow.yaml"));
  a.save("a2");
  await expect(page.getByText("was not run again").first()).toBeVisible();
  file.save(flowOn("a"));
  await expect.poll(a.sent).toBe("a1 a2 ");
});

test("a flow keeps up with the saved servers, and a value goes only where it was meant to", async ({
  app,
  page,
  sandbox,
}) => {
  const login = (server: string) =>
    `version: 1\nvars: { pin: null }\nsteps:\n  - { server: ${server}, tool: put, args: { pin: "\${{ $pin }}" } }\n`;
  await addServer(sandbox, "b");
  await app.open();
  const file = await openFlow(page, sandbox, login("a"));
  const problem = page.getByText("neither in this file nor saved");
  await expect(problem).toBeVisible();
  const a = await addServer(sandbox, "a");
  await expect(problem).toBeHidden();

  await page.getByRole("button", { name: "Run", exact: true }).click();
  await page.getByLabel("$pin").fill("for-a-only");
  file.save(login("b"));
  await page.keyboard.press("Enter");
  await expect(page.getByText("changed meanwhile").first()).toBeVisible();
  expect(a.sent()).toBe("");
});

test("cancelling a flow leaves another's run alone", async ({ app, page, sandbox }) => {
  const waiting = "version: 1\nsteps:\n  - { server: patchbay, tool: wait, args: { ms: 600000 } }\n";
  const row = (name: RegExp) => page.getByRole("region", { name: "Flows" }).getByRole("button", { name });
  await app.open();
  flowFolder(sandbox, { other: waiting });
  await openFlow(page, sandbox, waiting);
  for (const name of [/^other/, /^mine/]) {
    await row(name).click();
    await expect(page.getByRole("heading", { name })).toBeVisible();
    await page.getByRole("button", { name: "Run", exact: true }).click();
    await expect(row(name)).toContainText("Running");
  }
  await page.keyboard.press("Escape");
  await expect(row(/^mine/)).not.toContainText("Running");
  await expect(row(/^other/)).toContainText("Running");
  await page.getByRole("button", { name: "Cancel the flows" }).click();
  await expect(row(/^other/)).not.toContainText("Running");
});
