import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "@playwright/test";
import { choose, frameOf } from "./shell";
import { expect, test } from "./support/fixtures";
import type { Sandbox } from "./support/sandbox";
import { commands } from "./support/servers";
import { connect, openTool, run } from "./support/steps";
import { Workbench } from "./workbench";

const controls = [process.execPath, join(import.meta.dirname, "servers/controls.mjs")];

async function rename(page: Page, name: string) {
  const { button, dialog } = frameOf(page);
  await choose(page, "Edit server");
  await dialog.getByRole("textbox", { name: "Name", exact: true }).fill(name);
  await button("Save").click();
  await expect(dialog).toBeHidden();
}

/** Points the server `bank` at another command, from a terminal. */
async function repoint(sandbox: Sandbox, argument: string) {
  const config = join(sandbox.dir, "mcp.json");
  const [command, ...args] = [...commands.bank, argument];
  writeFileSync(config, JSON.stringify({ mcpServers: { bank: { command, args } } }));
  await sandbox.cli("import", config, "--replace");
}

test("what was typed stays with its server when names change hands", async ({ app, page, sandbox }) => {
  const { button, filter, row, tabs } = frameOf(page);
  const { form } = new Workbench(page);
  const name = form.field("owners.0.name");
  const addOwner = async () => {
    await form.button("Add item to owners").press("Enter");
    await form.pick("Kind of owners.0", "Person");
  };
  const leaveInVariant = async (text: string) => {
    await name.fill(text);
    await form.pick("Kind of owners.0", "Team");
  };
  await sandbox.addServer("a", controls);
  await sandbox.addServer("b", controls);
  await app.open();
  await connect(page, "a");
  await openTool(page, "label");
  await addOwner();
  await leaveInVariant("left in a");
  await form.field("owners.0.slug").fill("draft of a");
  await choose(page, "Remove server");
  await expect(button("Undo")).toBeVisible();
  await filter.fill("");
  await connect(page, "b");
  await rename(page, "a");
  await button("Undo").click();
  await expect(tabs).toContainText("a (old)");
  await expect(form.field("owners.0.slug")).toHaveValue("draft of a");

  await choose(page, "Remove server");
  await expect(row("a (old)")).toBeHidden();
  await openTool(page, "label");
  await addOwner();
  await leaveInVariant("left in b");
  await rename(page, "c");
  await form.pick("Kind of owners.0", "Person");
  await expect(name).toHaveValue("left in b");
  await expect(page.getByRole("contentinfo")).toContainText("Connected");

  // The window may never see the list without it. The draft is inherited, but not what it does not show.
  await leaveInVariant("left in c");
  await form.field("owners.0.slug").fill("core");
  await expect.poll(() => page.evaluate(`go.bridge.API.Draft("c", "tool", "label")`)).toContain("core");
  await sandbox.cli("remove", "c");
  await sandbox.addServer("c", controls, "--env", "STAGE=live");
  await sandbox.cli("tools", "c");
  await expect(page.getByRole("contentinfo")).not.toContainText("Connected");
  await expect(form.field("owners.0.slug")).toHaveValue("core");
  await form.pick("Kind of owners.0", "Person");
  await expect(name).toHaveValue("");
});

test("a call that waits for a person is not sent to a server that changed meanwhile", async ({
  app,
  page,
  sandbox,
}) => {
  const { button, dialog } = frameOf(page);
  const notSent = page.getByText("Nothing was sent, because bank changed meanwhile.", { exact: true });
  await sandbox.addServer("bank", commands.bank, "--env", "API_KEY=made-up-key-12345");
  await sandbox.cli("tools", "bank");
  const known = sandbox.env.PATCHBAY_PASSPHRASE ?? "";
  sandbox.env.PATCHBAY_PASSPHRASE = undefined;
  await app.open();
  await openTool(page, "grant");
  await run(page);
  await page.getByLabel("Passphrase", { exact: true }).fill(known);
  await repoint(sandbox, "--live");
  await button("Unlock").click();
  await expect(notSent).toBeVisible();
  expect((await sandbox.cli("history", "--jq", 'map(select(.outcome == "ok")) | length')).stdout).toBe("0\n");

  await button("Load test").click();
  await expect(dialog).toBeVisible();
  await repoint(sandbox, "--other");
  await expect(dialog).toBeHidden();
});

test("Replay asks before a removed server's secret goes to its namesake", async ({ app, page, sandbox }) => {
  const { button, calls, response } = frameOf(page);
  await sandbox.addServer("bank", commands.bank);
  await sandbox.cli("call", "bank", "login", "password=made-up-value-12345");
  await sandbox.cli("remove", "bank");
  await sandbox.addServer("bank", [...commands.bank, "--other"]);
  await sandbox.cli("tools", "bank");
  await app.open();
  await calls.first().click({ button: "right" });
  await page.getByRole("menuitem", { name: "Replay" }).click();
  await expect(page.getByText(/went to an earlier bank that was removed.*--other/).first()).toBeVisible();
  await expect(calls).toHaveCount(1);
  await button("Send there").click();
  await expect(calls).toHaveCount(2);
  await expect(response).toContainText(Buffer.from("made-up-value-12345").toString("hex"));
});

test("Run on a removed server's call sends no secret to its namesake", async ({ app, page, sandbox }) => {
  const { calls, response } = frameOf(page);
  await sandbox.addServer("bank", commands.bank);
  await sandbox.cli("call", "bank", "login", "password=made-up-value-12345");
  await sandbox.cli("remove", "bank");
  await sandbox.addServer("bank", [...commands.bank, "--other"]);
  await sandbox.cli("tools", "bank");
  await app.open();
  await calls.first().click();
  await expect(page.getByRole("textbox", { name: "password" })).toHaveValue(/^\[masked:password\./);
  await run(page);
  await expect(calls).toHaveCount(2);
  await expect(response).toContainText("enter the value again");
  await expect(response).not.toContainText(Buffer.from("made-up-value-12345").toString("hex"));
});

test("an edited server checks its form, closes a namesake's tabs, and asks before a replay", async ({
  app,
  page,
  sandbox,
}) => {
  const { button, calls, dialog, filter, response, row, tabs } = frameOf(page);
  await sandbox.addServer("a", commands.bank);
  await sandbox.addServer("b", [...commands.bank, "--staging"]);
  await app.open();
  await connect(page, "a");
  await openTool(page, "login");
  await run(page, { memo: "of the removed one" });
  await expect(response).toContainText("of the removed one");
  await sandbox.cli("remove", "a");
  await filter.fill("");
  await connect(page, "b");
  await rename(page, "a");
  await expect(row("b")).toBeHidden();
  await expect(tabs).not.toContainText(/login/i);

  await openTool(page, "login");
  await run(page, { password: "made-up-value-12345" });
  await expect(calls).toHaveCount(1);
  await choose(page, "Edit server");
  const timeout = dialog.getByLabel("Call timeout in seconds");
  await timeout.fill("600s");
  await dialog.getByRole("textbox", { name: `Argument ${commands.bank.length}`, exact: true }).fill("--live");
  await page.keyboard.press("ControlOrMeta+s");
  await expect(timeout).toBeFocused();
  await timeout.fill("600");
  await page.keyboard.press("ControlOrMeta+s");
  await expect(dialog).toBeHidden();

  await calls.first().click({ button: "right" });
  await page.getByRole("menuitem", { name: "Replay" }).click();
  await expect(page.getByText(/--live, which is not where this call went/).first()).toBeVisible();
  await expect(calls).toHaveCount(1);
  await button("Send there").click();
  await expect(calls).toHaveCount(2);
});

test("drafts that were set aside outlast a sealed one that a namesake does not get", async ({
  app,
  page,
  sandbox,
}) => {
  const { button, request } = frameOf(page);
  await sandbox.addServer("a", commands.bank);
  await app.open();
  await page.evaluate(`Promise.all([
    go.bridge.API.SaveDraft("a", "", "tool.aside1", "login", '{"password":"made-up-value-12345"}'),
    go.bridge.API.SaveDraft("a", "", "tool.aside2", "login", '{"memo":"oldest"}'),
  ])`);
  await sandbox.cli("remove", "a");
  await sandbox.addServer("a", commands.bank);
  await sandbox.cli("tools", "a");
  await openTool(page, "login");
  await button("Restore draft").click();
  await expect(request.getByRole("textbox", { name: "memo" })).toHaveValue("oldest");
  await expect(button("Restore draft")).toBeHidden();
});

test("the older Undo of one name brings back its own draft", async ({ app, page, sandbox }) => {
  const { button, filter, row } = frameOf(page);
  const { form } = new Workbench(page);
  await app.open();
  for (const draft of ["of the first", "of the second"]) {
    await sandbox.addServer("x", commands.demo);
    await connect(page, "x");
    await openTool(page, "search_products");
    await form.field("query").fill(draft);
    await choose(page, "Remove server");
    await expect(row("x")).toBeHidden();
    if (await filter.isVisible()) await filter.fill("");
  }
  await expect(button("Undo")).toHaveCount(2);
  await button("Undo").first().click();
  await expect(form.field("query")).toHaveValue("of the first");
  await button("Undo").click();
  await expect(form.field("query")).toHaveValue("of the second");
});

test("a renamed successor shows no call of the removed server, whose draft comes back with Undo", async ({
  app,
  page,
  sandbox,
}) => {
  const { button, calls, filter, request, response, row } = frameOf(page);
  const memo = request.getByRole("textbox", { name: "memo" });
  await sandbox.addServer("s", commands.bank);
  await app.open();
  await connect(page, "s");
  await openTool(page, "login");
  await run(page, { memo: "sent before" });
  await expect(response).toContainText("sent before");
  await memo.fill("unsent work");
  await choose(page, "Remove server");
  await button("Undo").hover();
  await sandbox.addServer("s", [...commands.bank, "--other"]);
  await sandbox.cli("tools", "s");
  await openTool(page, "login");
  await calls.first().click();
  await expect(response).toContainText("sent before");
  await rename(page, "t");
  await expect(response).not.toContainText("sent before");

  await filter.fill("");
  await row("s")
    .or(page.getByRole("button", { name: /^s\b/ }))
    .first()
    .click();
  await calls.first().click();
  await expect(request).toContainText("sent before");
  await button("Undo").click();
  await expect(memo).toHaveValue("unsent work");
});

test("Undo after a namesake brings back the text in each draft's other variant", async ({
  app,
  page,
  sandbox,
}) => {
  const { button, row } = frameOf(page);
  const { form } = new Workbench(page);
  await sandbox.addServer("s", controls);
  await app.open();
  await connect(page, "s");
  await openTool(page, "label");
  await form.button("Add item to owners").press("Enter");
  await form.pick("Kind of owners.0", "Person");
  await form.field("owners.0.name").fill("left in a variant");
  await form.pick("Kind of owners.0", "Team");
  await button("Reset arguments").click();
  await form.button("Add item to owners").press("Enter");
  await form.pick("Kind of owners.0", "Person");
  await form.field("owners.0.name").fill("of the later draft");
  await form.pick("Kind of owners.0", "Team");
  await choose(page, "Remove server");
  await button("Undo").hover();
  await sandbox.addServer("s", commands.bank);
  await button("Undo").click();
  await expect(row("s (old)")).toBeVisible();
  await form.pick("Kind of owners.0", "Person");
  await expect(form.field("owners.0.name")).toHaveValue("of the later draft");
  await button("Restore draft").click();
  await form.pick("Kind of owners.0", "Person");
  await expect(form.field("owners.0.name")).toHaveValue("left in a variant");
});

test("after a restart, each draft remembers its own variants", async ({ app, page, sandbox }) => {
  const { button } = frameOf(page);
  const { form } = new Workbench(page);
  const name = form.field("owners.0.name");
  const addPerson = async (text: string) => {
    await form.button("Add item to owners").press("Enter");
    await form.pick("Kind of owners.0", "Person");
    await name.fill(text);
  };
  await sandbox.addServer("s", controls);
  await app.open();
  await connect(page, "s");
  await openTool(page, "label");
  await addPerson("first");
  await button("Reset arguments").click();
  await addPerson("second");
  await expect.poll(() => page.evaluate('go.bridge.API.Draft("s", "tool", "label")')).toContain("second");
  await expect.poll(() => page.evaluate("go.bridge.API.Layout()")).toContain("label");
  await app.restart();
  await form.pick("Kind of owners.0", "Team");
  await button("Restore draft").click();
  await expect(name).toHaveValue("first");
  await form.pick("Kind of owners.0", "Team");
  await button("Restore draft").click();
  await expect(name).toBeHidden();
  await form.pick("Kind of owners.0", "Person");
  await expect(name).toHaveValue("second");
});
