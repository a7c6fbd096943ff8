import { appendFileSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { node, openFlow } from "./flows";
import { choose } from "./shell";
import { expect, test } from "./support/fixtures";
import { connect } from "./support/steps";

const source = (log: string) => `
import { appendFileSync } from "node:fs";
import { serve, text } from ${JSON.stringify(join(import.meta.dirname, "servers/stdio.mjs"))};
const run = ({ password }) => {
  appendFileSync(${JSON.stringify(log)}, password + " ");
  return { content: [text("in")] };
};
serve("door", { login: { properties: { password: { type: "string" } }, run } });`;

const flow = `version: 1
vars: { password: null }
steps:
  - { id: a, server: door, tool: login, args: { password: "\${{ $password }}" } }
`;

test("a followed flow sends the newest password, and waits for typed text", async ({
  app,
  page,
  sandbox,
}) => {
  const entry = join(sandbox.dir, "door/server.mjs");
  const log = join(sandbox.dir, "sent.log");
  const sent = () => readFileSync(log, "utf8");
  const saveSource = () => appendFileSync(entry, "\n// saved");
  mkdirSync(join(entry, ".."));
  writeFileSync(entry, source(log));
  await sandbox.addServer("door", ["node", entry]);
  await app.open();
  await connect(page, "door");
  const file = await openFlow(page, sandbox, flow);
  const outcome = page.locator("main header").getByRole("status");
  const step = page.getByRole("region", { name: "Step", exact: true });
  await page.locator(node("a")).click();
  await page.keyboard.press("ControlOrMeta+Enter");
  await page.getByLabel("$password").fill("first-Xy81-plum");
  await page.keyboard.press("Enter");
  await expect(outcome).toContainText("Passed");
  await page.getByRole("button", { name: /^Follow/ }).click();

  await step.getByLabel("password", { exact: true }).fill("second-Xy82-plum");
  await page.keyboard.press("Enter");
  await expect(step.getByLabel("password", { exact: true })).not.toHaveValue("second-Xy82-plum");
  await expect(outcome).toHaveText("Outdated");
  saveSource();
  await expect(outcome).toContainText("Passed");
  expect(sent()).toBe("first-Xy81-plum second-Xy82-plum ");

  await step.getByLabel("Add an expectation").fill(".text == 4");
  saveSource();
  await expect(page.getByText("was not run again").first()).toBeVisible();
  await expect(outcome).toHaveText("Outdated");
  await expect(page.locator(node("a"))).not.toContainText("Passed");
  expect(file.read()).not.toContain("expect");
  expect(sent()).toBe("first-Xy81-plum second-Xy82-plum ");

  // The rerun is made up once the text is gone, and once a broken file is mended.
  await step.getByLabel("Add an expectation").fill("");
  await expect.poll(sent).toBe("first-Xy81-plum second-Xy82-plum second-Xy82-plum ");
  await expect(outcome).toContainText("Passed");
  const sound = file.read();
  file.save("steps: [");
  saveSource();
  await expect(page.getByText("once its file has no problems").first()).toBeVisible();

  // It does not undo a Disconnect.
  await page.getByRole("treeitem", { name: "door", exact: true }).click();
  await choose(page, "disconnect");
  await expect(page.getByText("Watching starts when the server connects")).toBeVisible();
  file.save(sound);
  await expect(page.getByText("once door is connected").first()).toBeVisible();
  expect(sent()).toBe("first-Xy81-plum second-Xy82-plum second-Xy82-plum ");
  await page.getByRole("main").getByRole("button", { name: "Connect", exact: true }).first().click();
  await expect.poll(sent).toBe(`first-Xy81-plum ${"second-Xy82-plum ".repeat(3)}`);
});

test("a followed flow that needs a value waits for Run, and takes no keys", async ({
  app,
  page,
  sandbox,
}) => {
  const entry = join(sandbox.dir, "door/server.mjs");
  const log = join(sandbox.dir, "sent.log");
  mkdirSync(join(entry, ".."));
  writeFileSync(entry, source(log));
  await sandbox.addServer("door", ["node", entry]);
  await app.open();
  await connect(page, "door");
  const file = await openFlow(page, sandbox, "version: 1\nsteps:\n  - { server: door, tool: login }\n");
  const outcome = page.locator("main header").getByRole("status");
  const run = page.getByRole("button", { name: "Run", exact: true });
  await run.click();
  await expect(outcome).toContainText("Passed");
  await page.getByRole("button", { name: /^Follow/ }).click();
  await expect(page.getByText("Watching for changes")).toBeVisible();

  file.save(flow);
  appendFileSync(entry, "\n// saved");
  await expect(page.getByText("once you press Run").first()).toBeVisible();
  await expect(page.getByRole("dialog")).toBeHidden();
  await run.click();
  await page.getByLabel("$password").fill("first-Xy81-plum");
  await page.keyboard.press("Enter");
  await expect(outcome).toContainText("Passed");
  expect(readFileSync(log, "utf8")).toBe("undefined first-Xy81-plum ");
});

test("a step that moves during a rerun is compared with itself, and its server's removal outdates it", async ({
  app,
  page,
  sandbox,
}) => {
  const entry = join(sandbox.dir, "door/server.mjs");
  const gate = join(sandbox.dir, "gate");
  const saying = (word: string) => `
import { existsSync } from "node:fs";
import { serve, text } from ${JSON.stringify(join(import.meta.dirname, "servers/stdio.mjs"))};
const say = ({ to }) => ({ content: [text("${word} " + to)] });
const gate = () => ({ content: [text(String(existsSync(${JSON.stringify(gate)})))] });
serve("door", { say: { properties: { to: { type: "string" } }, run: say }, gate: { run: gate } });`;
  const flowTo = (...names: string[]) =>
    [
      "version: 1\nsteps:",
      ...names.map((to) => `  - { server: door, tool: say, args: { to: ${to} } }`),
      "  - { server: door, tool: gate, until: .json, retries: 100 }\n",
    ].join("\n");
  mkdirSync(join(entry, ".."));
  writeFileSync(entry, saying("Hello"));
  writeFileSync(gate, "");
  await sandbox.addServer("door", ["node", entry]);
  await app.open();
  await connect(page, "door");
  const file = await openFlow(page, sandbox, flowTo("Ann", "Bob"));
  const outcome = page.locator("main header").getByRole("status");
  await page.locator(node("step1")).click();
  await page.keyboard.press("ControlOrMeta+Enter");
  await expect(outcome).toContainText("Passed");
  await page.getByRole("button", { name: /^Follow/ }).click();
  await expect(page.getByText("Watching for changes")).toBeVisible();

  rmSync(gate);
  writeFileSync(entry, saying("Welcome"));
  await expect(page.locator(node("step3"))).toContainText("Running");
  file.save(flowTo("Cy", "Ann", "Bob"));
  writeFileSync(gate, "");
  const diff = page.getByRole("region", { name: "Since the last result" });
  await expect(diff).toContainText(/Hello Ann.*Welcome Ann/);

  await page.keyboard.press("ControlOrMeta+Enter");
  await expect(outcome).toContainText("Passed");
  await sandbox.cli("remove", "door");
  await expect(outcome).toHaveText("Outdated");
});

test("a save that restarts two servers runs their flow once, when both have built", async ({
  app,
  page,
  sandbox,
}) => {
  const entry = join(sandbox.dir, "door/server.mjs");
  const log = join(sandbox.dir, "sent.log");
  const verdict = join(sandbox.dir, "verdict");
  mkdirSync(join(entry, ".."));
  writeFileSync(entry, source(log));
  for (const name of ["front", "back"]) await sandbox.addServer(name, ["node", entry]);
  await app.open();
  const build = `until [ -s ${verdict} ]; do sleep 0.1; done; grep -q good ${verdict}`;
  await page.evaluate(`go.bridge.API.SetWatch("back", ${JSON.stringify({ on: true, paths: [], build })})`);
  const login = (server: string) => `  - { server: ${server}, tool: login, args: { password: ${server} } }\n`;
  await openFlow(page, sandbox, `version: 1\nsteps:\n${login("front")}${login("back")}`);
  const outcome = page.locator("main header").getByRole("status");
  await page.getByRole("button", { name: "Run", exact: true }).click();
  await expect(outcome).toContainText("Passed");
  await page.getByRole("button", { name: /^Follow/ }).click();
  await expect(page.getByText("Watching for changes")).toHaveCount(2);

  appendFileSync(entry, "\n// saved");
  await expect(page.getByText("Restarted after server.mjs changed")).toBeVisible();
  writeFileSync(verdict, "bad");
  await expect(page.getByText("once back builds").first()).toBeVisible();
  await expect(outcome).toHaveText("Outdated");

  writeFileSync(verdict, "good");
  appendFileSync(entry, "\n// mended");
  await expect(outcome).toContainText("Passed");
  expect(readFileSync(log, "utf8")).toBe("front back front back ");
});

test("a save while the server is disconnected outdates its followed flow, and sends nothing", async ({
  app,
  page,
  sandbox,
}) => {
  const entry = join(sandbox.dir, "door/server.mjs");
  const log = join(sandbox.dir, "sent.log");
  const button = (name: string) => page.getByRole("button", { name, exact: true });
  mkdirSync(join(entry, ".."));
  writeFileSync(entry, source(log));
  await sandbox.addServer("door", ["node", entry]);
  await app.open();
  await connect(page, "door");
  const step = `{ server: door, tool: login, args: { password: a }, expect: ['.text == "in"'] }`;
  await openFlow(page, sandbox, `version: 1\nsteps:\n  - ${step}\n`);
  const outcome = page.locator("main header").getByRole("status");
  await button("Run").click();
  await expect(outcome).toContainText("Passed");
  await page.getByRole("button", { name: /^Follow/ }).click();
  await expect(page.getByText("Watching for changes")).toBeVisible();

  await page.getByRole("treeitem", { name: "door", exact: true }).click();
  await button("Disconnect").click();
  await expect(button("Connect")).toBeVisible();
  writeFileSync(entry, source(log).replace('"in"', '"out"'));
  await button("Connect").click();
  await expect(page.getByText("Watching for changes")).toBeVisible();
  const tabs = page.getByRole("navigation", { name: "Open tabs" });
  await tabs.getByRole("button", { name: "mine", exact: true }).click();
  await expect(outcome).toContainText("Outdated");
  await button("Run").click();
  await expect(outcome).toContainText("Failed");
  expect(readFileSync(log, "utf8")).toBe("a a ");
});
