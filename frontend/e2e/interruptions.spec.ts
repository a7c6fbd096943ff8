// What is typed or under way when something else comes between.
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { node, openFlow } from "./flows";
import { choose, frameOf } from "./shell";
import { expect, test } from "./support/fixtures";
import { commands } from "./support/servers";

test("switching programs does not split a secret that is typed in clear", async ({ app, page, sandbox }) => {
  const text = "version: 1\nsteps:\n  - server: patchbay\n    tool: login\n    args:\n      note: none\n";
  const note = page.getByRole("textbox", { name: "note", exact: true });
  // Some web views tell the field too, which stays the active one.
  const switchPrograms = () =>
    page.evaluate(`document.activeElement.dispatchEvent(new FocusEvent("focusout", { bubbles: true }));
      window.dispatchEvent(new Event("blur"))`);
  await app.open();
  const file = await openFlow(page, sandbox, text);
  await page.locator(node("step1")).click();
  await note.fill("harmless");
  await switchPrograms();
  await expect.poll(file.read).toContain("harmless");

  const half = "Bearer q7Zk29XwPm41LtVb83Ra";
  await note.fill(half);
  await switchPrograms();
  await note.pressSequentially("SecondHalf55", { delay: 30 });
  await expect(note).toHaveValue(`${half}SecondHalf55`);
  await note.blur();
  await expect.poll(file.read).toContain("{{ $");
  expect(file.read()).not.toContain("SecondHalf");
});

test("a cancelled flow says so, unless a step had failed", async ({ app, page, sandbox }) => {
  const { button } = frameOf(page);
  const outcome = page.locator("main header").getByRole("status");
  const jq = "server: patchbay, tool: jq, args: {filter: .}";
  const endless = `- {id: wait, ${jq}, always: true, until: "false", retries: 100}\n`;
  const runAndCancel = async () => {
    await button("Run").click();
    await expect(page.locator(node("wait"))).toContainText("Running");
    await button("Cancel").click();
    await expect(page.locator(node("wait"))).toContainText("Cancelled");
  };
  await app.open();
  const file = await openFlow(page, sandbox, `version: 1\nsteps:\n${endless}`);
  await runAndCancel();
  await expect(outcome).toHaveText("Cancelled");

  file.save(`version: 1\nsteps:\n- {id: wrong, ${jq}, expect: ["false"]}\n${endless}`);
  await expect(page.locator(node("wrong"))).toBeVisible();
  await runAndCancel();
  await expect(outcome).toContainText("Failed");
});

test("Add server keeps its text through a preview, until it is imported", async ({ app, page, sandbox }) => {
  const { button, dialog, row } = frameOf(page);
  const box = dialog.getByRole("textbox", { name: "Command or URL" });
  const configOf = (name: string) => `{"mcpServers":{"${name}":{"command":"never-run-${name}"}}}`;
  const dropped = join(sandbox.dir, "mcp.json");
  writeFileSync(dropped, configOf("dropped"));
  await sandbox.addServer("load", commands.load());
  await app.open();
  await choose(page, "Add server");
  await box.fill(configOf("pasted"));
  await page.evaluate(`runtime.EventsEmit("wails:file-drop", 0, 0, ${JSON.stringify([dropped])})`);
  await button("Import 1 server").click();
  await expect(box).toHaveValue(configOf("pasted"));

  await button("Review import").click();
  await button("Cancel").click();
  await expect(box).toHaveValue(configOf("pasted"));
  await button("Review import").click();
  await button("Import 1 server").click();
  await expect(dialog).toBeHidden();
  await expect(row("pasted")).toBeVisible();
});

test("Edit server keeps the edits of a server that was removed elsewhere", async ({ app, page, sandbox }) => {
  const { dialog, row } = frameOf(page);
  await sandbox.addServer("load", commands.load());
  await app.open();
  await row("load").click({ button: "right" });
  await page.getByRole("menuitem", { name: /^Edit/ }).click();
  await dialog.getByRole("textbox", { name: "Name", exact: true }).fill("edited");
  await sandbox.cli("remove", "load");
  await expect(dialog.getByRole("alert")).toContainText("removed or renamed elsewhere");
  await dialog.getByRole("button", { name: "Connect" }).click();
  await expect(dialog).toBeHidden();
  await expect(row("edited")).toBeVisible();
});

test("text typed while a flow's file went away is written when it is back", async ({
  app,
  page,
  sandbox,
}) => {
  const text =
    "version: 1\nsteps:\n  - { id: find, server: demo, tool: search_products, args: { query: x } }\n";
  const unwritten = page.getByRole("region", { name: "Not in the file" });
  await app.open();
  const file = await openFlow(page, sandbox, text);
  await frameOf(page).button("Run").click();
  await expect(page.locator("main header").getByRole("status")).toContainText("Passed");
  await page.locator(node("find")).click();
  await page.getByLabel("query", { exact: true }).fill("typed");
  rmSync(join(file.folder, "mine.flow.yaml"));
  await expect(unwritten).toContainText("could not be written");
  file.save(text);
  await expect.poll(file.read).toContain("typed");
  await expect(unwritten).toBeHidden();
});

test("of two runs started at once, the later one still asks for its values", async ({
  app,
  page,
  sandbox,
}) => {
  const { button, dialog } = frameOf(page);
  const step = `{ server: demo, tool: echo_arguments, args: { note: "\${{ $word }}" } }`;
  await app.open();
  await openFlow(page, sandbox, `version: 1\nvars: { word: null }\nsteps:\n  - ${step}\n`);
  await expect(button("Run")).toBeEnabled();
  await button("Run").evaluate((run: HTMLElement) => {
    document.querySelector<HTMLElement>('[aria-label="Run all flows"]')?.click();
    run.click();
  });
  await dialog.getByLabel("$word").fill("hello");
  await page.keyboard.press("Enter");
  await expect(page.locator("main header").getByRole("status")).toContainText("Passed");
});
