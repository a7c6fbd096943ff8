import { expect, test } from "./support/fixtures";
import type { Sandbox } from "./support/sandbox";
import { commands } from "./support/servers";
import { Workbench } from "./workbench";

/** The frames of the latest call, with the quoting and indentation of the CLI's report taken off. */
async function lastFrames(sandbox: Sandbox): Promise<string> {
  const [call] = JSON.parse((await sandbox.cli("history", "--json", "--limit", "1")).stdout);
  return (await sandbox.cli("history", "show", String(call.id), "--json")).stdout.replace(/[\s\\]/g, "");
}

let bench: Workbench;

test.beforeEach(async ({ app, page, sandbox }) => {
  bench = new Workbench(page);
  await sandbox.addServer("demo", commands.demo);
  await sandbox.cli("tools", "demo");
  await app.open();
  await bench.openTool("echo_arguments");
});

const exact = '{"z":1.0,"id":9007199254740993}';

test("numbers typed in the form go out and come back as typed, and Enter runs", async ({ sandbox }) => {
  await bench.form.type("z", "1.0");
  await bench.page.keyboard.press("Tab");
  await bench.page.keyboard.type("9007199254740993\n");
  await expect(bench.outcome).toContainText("OK");
  await expect(bench.response).toContainText(/"z": ?1\.0,.*"id": ?9007199254740993/);
  const frames = await lastFrames(sandbox);
  expect(frames).toContain(`"arguments":${exact}`);
  expect(frames).toContain(`"structuredContent":${exact}`);
});

test("form and JSON are one draft, which loses nothing and survives a restart", async ({ app, sandbox }) => {
  await bench.writeJson('{"z":1.0,"2":[1e2],"1":{"é":null},"id":9007199254740993}');
  await bench.view("Form");
  await expect(bench.form.field("z")).toHaveValue("1.0");
  await expect(bench.form.field("Key of 2")).toHaveValue("2");
  await bench.view("JSON");
  await expect(bench.editor).toHaveText('{"z":1.0,"2":[1e2],"1":{"é":null},"id":9007199254740993}');

  await bench.view("Form");
  await bench.form.type("message", "hi");
  await bench.page.keyboard.press("ControlOrMeta+Enter");
  await expect(bench.outcome).toContainText("OK");
  expect(await lastFrames(sandbox)).toContain(
    '"arguments":{"z":1.0,"2":[1e2],"1":{"é":null},"id":9007199254740993,"message":"hi"}',
  );

  await expect
    .poll(() => bench.page.evaluate('go.bridge.API.Draft("demo", "tool", "echo_arguments")'))
    .toContain('"hi"');
  await app.restart();
  await expect(bench.form.field("id")).toHaveValue("9007199254740993");
});

test("JSON typed key by key into the emptied editor is sent as typed", async ({ page, sandbox }) => {
  const typed = '{"z":1.0,"id":9007199254740993,"more":{"a":[1,"}"]}}';
  await bench.view("JSON");
  await bench.editor.press("ControlOrMeta+a");
  await page.keyboard.press("Backspace");
  await page.keyboard.type(typed);
  await expect(bench.editor).toHaveText(typed);
  await page.keyboard.press("ControlOrMeta+Enter");
  await expect(bench.outcome).toContainText("OK");
  expect(await lastFrames(sandbox)).toContain(`"structuredContent":${typed}`);
});

test("a wrong value is flagged at its field and can still be sent", async ({ sandbox }) => {
  await bench.form.type("id", "1.5");
  await expect(bench.form.field("id")).toHaveAccessibleDescription(/Must be an integer$/);
  await bench.run();
  await expect(bench.outcome).toContainText("OK");
  expect(await lastFrames(sandbox)).toContain('"arguments":{"id":1.5}');
});

test("broken JSON is kept as typed while the form cannot show it", async () => {
  await bench.writeJson('{"z": 1.');
  await expect(bench.form.root).toContainText("Not valid JSON on line 1");
  await bench.view("Form");
  await bench.form.button("Edit the JSON").click();
  await expect(bench.editor).toHaveText('{"z": 1.');
});

test("a draft outlives an example, a reset and a restart, and what was typed since waits its turn", async ({
  page,
}) => {
  const message = bench.form.field("message");
  await message.fill("typed first");
  await bench.form.button("Fill example").click();
  await expect(message).not.toHaveValue("typed first");
  await bench.form.button("Restore draft").click();
  await expect(message).toHaveValue("typed first");
  await expect(bench.form.button("Restore draft")).toBeHidden();
  await bench.form.button("Fill example").click();
  await expect(message).not.toHaveValue("typed first");
  await bench.form.button("Reset arguments").click();
  await expect(message).toHaveValue("");
  await message.fill("typed since");
  await bench.run();
  await expect(bench.outcome).toContainText("OK");
  await message.fill("typed since!");
  await expect
    .poll(() => page.evaluate('window.go.bridge.API.Draft("demo", "tool", "echo_arguments")'))
    .toContain("since!");
  await page.reload();
  await bench.form.button("Restore draft").click();
  await expect(message).toHaveValue("typed first");
  await bench.form.button("Restore draft").press("Enter");
  await expect(message).toHaveValue("typed since!");
});

test("a field's menu opens from the keyboard, and a reset can be undone", async ({ page }) => {
  await bench.form.field("message").press("ControlOrMeta+.");
  await page.getByRole("menuitem", { name: "Set to null" }).press("Enter");
  await expect(bench.form.field("message")).toHaveAttribute("placeholder", "null");
  await bench.form.button("Reset arguments").click();
  await expect(bench.form.field("message")).toHaveAttribute("placeholder", "Not set");
  await bench.form.button("Restore draft").click();
  await expect(bench.form.field("message")).toHaveAttribute("placeholder", "null");
});
