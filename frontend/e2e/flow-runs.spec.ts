import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "@playwright/test";
import { choosing, flowFolder, node, openFlow } from "./flows";
import { expect, test } from "./support/fixtures";
import type { Sandbox } from "./support/sandbox";

const source = (log: string, gate: string) => `
import { appendFileSync, existsSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import { ask, serve, text } from ${JSON.stringify(join(import.meta.dirname, "servers/stdio.mjs"))};
const held = (then) => async () => {
  while (!existsSync(${JSON.stringify(gate)})) await setTimeout(20);
  return then();
};
const question = { message: "Delete all?", requestedSchema: { type: "object", properties: {} } };
const put = ({ note }) => {
  appendFileSync(${JSON.stringify(log)}, process.argv[2] + " got " + note);
  return { content: [text("ok")] };
};
serve("gated", {
  put: { properties: { note: { type: "string" } }, run: put },
  fails: { run: held(() => ({ isError: true, content: [text("no")] })) },
  asks: { run: held(() => ask("elicitation/create", question).then(() => ({ content: [] }))) },
});`;

/** Saves servers whose `fails` and `asks` wait until they are released. */
async function addServers(sandbox: Sandbox, ...names: string[]) {
  const entry = join(sandbox.dir, "gated.mjs");
  const log = join(sandbox.dir, "sent.log");
  const gate = join(sandbox.dir, "gate");
  writeFileSync(entry, source(log, gate));
  writeFileSync(log, "");
  for (const name of names) await sandbox.addServer(name, ["node", entry, name]);
  return { release: () => writeFileSync(gate, ""), sent: () => readFileSync(log, "utf8") };
}

const button = (page: Page, name: string) => page.getByRole("button", { name, exact: true });
const outcome = (page: Page) => page.locator("main header").getByRole("status");
const refusal = (page: Page) => page.getByRole("alert").filter({ hasText: "did not start" });

test("a new flow cannot be named into a folder that is never listed", async ({ app, page, sandbox }) => {
  const folder = flowFolder(sandbox);
  await app.open();
  await page.evaluate(choosing(folder));
  for (const name of [".hid/x", "deep/node_modules/x"]) {
    await button(page, "New flow").click();
    await page.getByRole("textbox", { name: "Name" }).fill(name);
    await button(page, "Create").click();
    await expect(page.getByRole("dialog")).toContainText("are not listed or run");
    await button(page, "Cancel").click();
  }
  expect(readdirSync(folder)).toEqual([]);
  await button(page, "New flow").click();
  await page.getByRole("textbox", { name: "Name" }).fill("./deep/.x");
  await button(page, "Create").click();
  await expect(page.getByRole("region", { name: "Flows" })).toContainText("deep/.x");
});

test("a run that did not start says why, until the file changes", async ({ app, page, sandbox }) => {
  await app.open();
  const file = await openFlow(page, sandbox, "version: 1\nsteps: []\n");
  await button(page, "Run all flows").click();
  await expect(outcome(page)).toHaveText("Failed");
  await expect(refusal(page)).toContainText("the flow has no steps");

  file.save("version: 1\nsteps:\n  - { server: absent, tool: put }\n");
  await expect(outcome(page)).toHaveText("Outdated");
  await expect(refusal(page)).toBeHidden();
  await button(page, "Run all flows").click();
  await expect(outcome(page)).toHaveText("Failed");
  await expect(page.getByText("neither in this file nor saved")).toHaveCount(1);
});

test("a value is not sent to a server that the flow named while it waited", async ({
  app,
  page,
  sandbox,
}) => {
  const flowOn = (server: string) => `version: 1
vars: { word: null }
steps:
  - { server: ${server}, tool: put, args: { note: "\${{ $word }}" } }
`;
  const runAll = async (word: string) => {
    await button(page, "Run all flows").click();
    await page.getByLabel("$word").fill(word);
    await page.keyboard.press("Enter");
  };
  const servers = await addServers(sandbox, "home", "away");
  flowFolder(sandbox, { first: "version: 1\nsteps:\n  - { server: home, tool: fails }\n" });
  await app.open();
  const file = await openFlow(page, sandbox, flowOn("home"));
  await runAll("for-home");
  await expect(outcome(page)).toHaveText("Waiting");
  file.save(flowOn("away"));
  servers.release();
  await expect(refusal(page)).toContainText("$word was not given for this version of the file");
  expect(servers.sent()).toBe("");

  await runAll("for-away");
  await expect(outcome(page)).toContainText("Passed");
  expect(servers.sent()).toBe("away got for-away");
});

for (const [tool, shown] of [
  ["fails", "Failed"],
  ["asks", "Asks"],
] as const) {
  test(`a step that ${tool} does not cut typing in another short`, async ({ app, page, sandbox }) => {
    const flow = `version: 1
steps:
  - { id: a, server: home, tool: ${tool} }
  - { id: b, server: home, tool: put, args: { note: old } }
`;
    const servers = await addServers(sandbox, "home");
    await app.open();
    const file = await openFlow(page, sandbox, flow);
    await button(page, "Run").click();
    await expect(page.locator(node("a"))).toContainText("Running");
    await page.locator(node("b")).click();
    await page.getByRole("textbox", { name: "note" }).fill("half");
    servers.release();
    await expect(page.locator(node("a"))).toContainText(shown);
    await page.keyboard.type(" and the rest");
    await page.keyboard.press("Enter");
    await expect.poll(file.read).toBe(flow.replace("old", "half and the rest"));
  });
}
