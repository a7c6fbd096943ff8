import { join } from "node:path";
import { expect, test } from "./support/fixtures";
import { paths } from "./support/paths";
import { Workbench } from "./workbench";

test("pickers, searches, examples and completion fill the draft", async ({ app, page, sandbox }) => {
  const bench = new Workbench(page);
  const { form } = bench;
  await sandbox.addServer("controls", [process.execPath, join(paths.frontend, "e2e/servers/controls.mjs")]);
  await sandbox.cli("tools", "controls");
  await app.open();

  await test.step("the form's controls", async () => {
    await bench.openTool("upload");
    await form.field("due").fill("2031-05-04T09:30:00.5+02:00");
    await form.button("Pick a day for due").click();
    await page.getByRole("button", { name: "2031-05-20" }).click();
    await expect(form.button("Pick a day for due")).toBeFocused();
    const chooser = page.waitForEvent("filechooser");
    await form.button("Choose a file for content").click();
    await (await chooser).setFiles({ name: "a.bin", mimeType: "", buffer: Buffer.from([0, 255, 254, 1]) });
    await expect(form.field("content")).toHaveValue("AP/+AQ==");
    await form.type("notes", "a\nb");
    await form.type("code", "4999\n");
    await form.type("Add to tags", "code-7\ncode-12\ncode-3\n");
    await form.field("tags").getByLabel("code-12").click();
    await bench.run();
    await expect(bench.response).toContainText(
      '{"due":"2031-05-20T09:30:00.5+02:00","content":"AP/+AQ==","notes":"a\\nb","code":"code-4999","tags":["code-7","code-3"]}',
    );
  });

  await test.step("a variant outlives a look elsewhere, and a key typed twice is not sent", async () => {
    await bench.openTool("label");
    await form.pick("Kind of owner", "Person");
    await form.field("owner.name").fill("Ada");
    await form.pick("Kind of owner", "Team");
    await bench.view("JSON");
    await bench.view("Form");
    await form.pick("Kind of owner", "Person");
    await form.button("Add key to labels").click();
    await form.field("Key of labels.key").fill("env");
    await form.button("Add key to labels").press("Enter");
    await form.field("Key of labels.key").selectText();
    await page.keyboard.type("env");
    await form.field("owner.name").press("ControlOrMeta+Enter");
    await expect(page.getByText("Not sent: two fields have the same key.", { exact: true })).toBeVisible();
    await page.keyboard.type("s\n");
    await expect(bench.response).toContainText('{"labels":{"env":"","envs":""},"owner":{"name":"Ada"}}');
    expect(JSON.parse((await sandbox.cli("history", "--json")).stdout)).toHaveLength(2);
  });

  await test.step("an example, and a result that breaks its schema", async () => {
    await bench.openTool("count");
    await form.button("Fill example").click();
    await expect(form.field("size")).toHaveValue("12");
    await bench.run();
    await expect(bench.response.getByRole("note")).toContainText("/size: Must be a string");
    await expect(bench.response.getByRole("note")).toContainText("that the tool lists now");
  });

  await test.step("completion of a key and its value", async () => {
    await bench.writeJson("");
    await page.keyboard.press("Backspace");
    await page.keyboard.type('{"un');
    await page.getByRole("option", { name: /unit/ }).click();
    await page.keyboard.type('"ou');
    await page.getByRole("option", { name: /ounce/ }).click();
    await expect(bench.editor).toHaveText('{"unit": "ounce"}');
  });
});
