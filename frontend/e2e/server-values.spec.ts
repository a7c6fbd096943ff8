import { writeFileSync } from "node:fs";
import { join } from "node:path";
import AxeBuilder from "@axe-core/playwright";
import type { Locator, Page } from "@playwright/test";
import { frameOf } from "./shell";
import { expect, test } from "./support/fixtures";
import type { Sandbox } from "./support/sandbox";
import { commands } from "./support/servers";

test.use({ permissions: ["clipboard-read", "clipboard-write"] });

const token = "tea-shop-0123456789";
const keyLines = ["-----BEGIN PRIVATE KEY-----", "bWFkZSB1cCBmb3IgYSB0ZXN0", "-----END PRIVATE KEY-----", ""];

const field = (page: Page, name: string) => frameOf(page).dialog.getByRole("textbox", { name, exact: true });

async function edit(page: Page) {
  await frameOf(page).row("shop").click();
  await frameOf(page).button("Edit server").click();
}

async function save(page: Page) {
  await frameOf(page).button("Save").click();
  await expect(frameOf(page).dialog).toBeHidden();
}

async function paste(into: Locator, text: string) {
  await into.evaluate((_, text) => navigator.clipboard.writeText(text), text);
  await into.press("Control+v");
}

async function press(page: Page, ...keys: string[]) {
  for (const key of keys) await page.keyboard.press(key);
}

/** What the server is started with: PRIVATE_KEY, and then its arguments. */
async function received(sandbox: Sandbox) {
  const { stdout, stderr, code } = await sandbox.cli("call", "shop", "launch");
  expect(code, stderr).toBe(0);
  const lines = stdout.replace(/\n$/, "").split("\n");
  return lines.map((line) => Buffer.from(line, "hex").toString());
}

test("a saved secret is hidden, is replaced whole, and can be had back", async ({ app, page, sandbox }) => {
  const { button, dialog } = frameOf(page);
  const value = field(page, "Variable 1 value");
  await sandbox.addServer("shop", commands.launch, "--env", `PRIVATE_KEY=${token}`);
  await app.open();
  await edit(page);
  await value.click();
  await press(page, "End", "Backspace", "9");
  await expect(value).toHaveValue("9");
  await press(page, "Tab");
  await expect(button("Restore the saved secret in Variable 1 value")).toBeFocused();
  await press(page, "Enter");
  await expect(value).toBeFocused();
  await expect(value).toHaveValue("");
  await expect(value).toHaveAccessibleDescription(/saved secret/);
  await press(page, "x", "Control+z", "Control+z", "Enter");
  await expect(dialog).toBeHidden();
  expect(await received(sandbox)).toEqual([token]);

  await edit(page);
  await button("Reveal Variable 1 value").click();
  await expect(value).toHaveValue(token);
  await button("Hide Variable 1 value").click();
  await paste(value, '["another"]');
  await save(page);
  expect(await received(sandbox)).toEqual(['["another"]']);
});

test("a mask in longer text is one piece", async ({ app, page, sandbox }) => {
  const value = field(page, "Argument 2");
  await sandbox.addServer("shop", [...commands.launch, `--token=${token}`]);
  await app.open();
  await edit(page);
  await value.click();
  await press(page, "End", "Backspace");
  await expect(value).toHaveValue("--token=");
  await press(page, "Control+z", "End", "ArrowLeft", "ArrowLeft", "a", "b");
  await expect(value).toHaveValue("--token=ab");
  await frameOf(page).button("Restore the saved secret in Argument 2").click();

  await press(page, "End", "Shift+ArrowLeft", "Control+c");
  expect(await page.evaluate(() => navigator.clipboard.readText())).toBe("[masked:token]");

  // With nothing left before it for a moment, the mask still is not typed over.
  await press(page, "Home", ...Array.from("--token=", () => "Delete"));
  await page.keyboard.type("--api-key=");
  await save(page);
  expect(await received(sandbox)).toEqual(["", `--api-key=${token}`]);
});

test("a replaced secret stays with its row when another row goes", async ({ app, page, sandbox }) => {
  const { button } = frameOf(page);
  const variables = ["--env", `API_TOKEN=other-${token}`, "--env", `PRIVATE_KEY=${token}`];
  await sandbox.addServer("shop", commands.launch, ...variables);
  await app.open();
  await edit(page);
  await field(page, "Variable 1 value").fill("one");
  await field(page, "Variable 2 value").fill("two");
  await button("Remove variable 1").click();
  await button("Restore the saved secret in Variable 1 value").click();
  await save(page);
  expect(await received(sandbox)).toEqual([token]);
});

for (const [name, lineBreak] of Object.entries({ LF: "\n", CRLF: "\r\n" })) {
  test(`a pasted key keeps its ${name} line breaks through edits`, async ({ app, page, sandbox }) => {
    const { button } = frameOf(page);
    const key = keyLines.join(lineBreak);
    await sandbox.addServer("shop", commands.launch);
    await app.open();
    await edit(page);
    await button("Add variable").click();
    await page.keyboard.type("PRIVATE_KEY");
    await paste(field(page, "Variable 1 value"), key);
    await button("Add argument").click();
    await expect(field(page, "Argument 2")).toBeFocused();
    await paste(field(page, "Argument 2"), `one${lineBreak}two`);
    await save(page);
    expect(await received(sandbox)).toEqual([key, `one${lineBreak}two`]);

    await edit(page);
    await save(page);
    expect(await received(sandbox)).toEqual([key, `one${lineBreak}two`]);

    await edit(page);
    await button("Reveal Variable 1 value").click();
    await expect(field(page, "Variable 1 value")).toHaveValue(keyLines.join("\n"));
    await press(page, "Control+Home", "ArrowDown", "Delete", "B");
    await field(page, "Argument 2").press("Control+End");
    await press(page, "Enter", "3");
    await save(page);
    expect(await received(sandbox)).toEqual([key.replace("bW", "BW"), ["one", "two", "3"].join(lineBreak)]);
  });
}

test("the inputs that a start asks for keep their line breaks", async ({ app, page, sandbox }) => {
  const { button, dialog, overview, row } = frameOf(page);
  const key = keyLines.join("\r\n");
  const [command, script] = commands.launch;
  const shop = { command, args: [script, `\${input:note}`], env: { PRIVATE_KEY: `\${input:pem}` } };
  const config = join(sandbox.dir, "mcp.json");
  writeFileSync(config, JSON.stringify({ inputs: [{ id: "pem", password: true }], servers: { shop } }));
  await sandbox.cli("import", config);
  await app.open();
  await row("shop").click();
  await button("Connect").click();
  await paste(dialog.getByLabel("note"), "one\ntwo");
  await paste(dialog.getByLabel("pem"), key);
  await press(page, "Home", "Delete", "+", "Enter");
  await expect(overview.getByRole("status")).toHaveText("Connected");
  expect(await received(sandbox)).toEqual([key.replace("-", "+"), "one\ntwo"]);

  await edit(page);
  await button("Reveal Input pem").click();
  await expect(field(page, "Input pem")).toHaveValue(keyLines.join("\n").replace("-", "+"));
  await press(page, "Control+Home", "Delete", "-");
  await save(page);
  expect(await received(sandbox)).toEqual([key, "one\ntwo"]);
});

test("hidden, replaced and revealed secrets pass axe in both themes", async ({ app, page, sandbox }) => {
  const variables = ["A", "B", "C"].flatMap((name) => ["--env", `${name}_TOKEN=${name}-${token}`]);
  await sandbox.addServer("shop", [...commands.launch, `--token=${token}`], ...variables);
  await app.open();
  await edit(page);
  await field(page, "Variable 2 value").fill(keyLines.join("\n"));
  await frameOf(page).button("Reveal Variable 3 value").click();
  await expect(frameOf(page).button("Hide Variable 3 value")).toBeVisible();
  for (const colorScheme of ["dark", "light"] as const) {
    await page.emulateMedia({ colorScheme });
    const audit = new AxeBuilder({ page }).include("[role=dialog]");
    const { violations } = await audit.withTags(["wcag2a", "wcag2aa", "wcag21a", "wcag21aa"]).analyze();
    expect(violations).toEqual([]);
  }
});

test("a mark follows its variable to a new name", async ({ app, page, sandbox }) => {
  await sandbox.addServer("shop", commands.launch, "--env", "OTHR=heron", "--secret", "OTHR");
  await app.open();
  await edit(page);
  await field(page, "Variable 1 name").fill("OTHER");
  await expect(frameOf(page).dialog.getByRole("combobox", { name: "Variable 1 secrecy" })).toHaveValue(
    "secret",
  );
  await save(page);
  expect((await sandbox.cli("servers", "--json")).stdout).toContain('"OTHER":"[masked:OTHER]"');
});
