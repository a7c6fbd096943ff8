import { join } from "node:path";
import { frameOf } from "./shell";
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

  await test.step("a variant follows its row, and a key typed twice stays as typed", async () => {
    await bench.openTool("label");
    for (const [row, name] of ["first", "second"].entries()) {
      await form.button("Add item to owners").press("Enter");
      await form.pick(`Kind of owners.${row}`, "Person");
      await form.field(`owners.${row}.name`).fill(name);
      await form.pick(`Kind of owners.${row}`, "Team");
    }
    await form.button("Remove owners.0").click();
    for (const value of ["prod", "dev"]) {
      await form.button("Add key to labels").press("Enter");
      await form.field("labels.key").fill(value);
      await form.field("Key of labels.key").selectText();
      await page.keyboard.type("env");
    }
    await bench.view("JSON");
    await expect(bench.editor).toContainText(/"env": "prod",\s*"env": "dev"/);
    await bench.view("Form");
    await expect(form.root.getByText("Used twice")).toHaveCount(2);
    await form.pick("Kind of owners.0", "Person");
    await form.field("labels.env").first().press("ControlOrMeta+.");
    await page.getByRole("menuitem", { name: "Remove" }).press("Enter");
    await bench.run();
    await expect(bench.response).toContainText('{"owners":[{"name":"second"}],"labels":{"env":"dev"}}');
  });

  await test.step("a row takes a number or a declared name, and a draft is set aside with its variants", async () => {
    await form.button("Add item to params").click();
    await form.pick("Kind of params.0", "string");
    await form.field("params.0").fill("hello");
    await form.pick("Kind of params.0", "number");
    await bench.view("JSON");
    await bench.view("Form");
    await form.field("params.0").fill("42");
    await form.field("Key of labels.env").fill("e");
    await form.field("labels.e").last().fill("named");
    await form.field("owners.0.name").fill("unsent");
    await form.pick("Kind of owners.0", "Team");
    await form.field("owners.0.slug").fill("core");
    await expect(frameOf(page).calls).toHaveCount(2);
    await frameOf(page).calls.first().click();
    await expect(form.field("owners.0.name")).toHaveValue("second");
    await form.pick("Kind of owners.0", "Team");
    await form.button("Restore draft").click();
    await expect(form.field("owners.0.slug")).toHaveValue("core");
    await form.pick("Kind of owners.0", "Person");
    await bench.run();
    await expect(bench.response).toContainText(
      '{"owners":[{"name":"unsent"}],"labels":{"e":"named"},"params":[42]}',
    );
  });

  await test.step("a kind passes neither to the next row nor to another call", async () => {
    const send = async (notes: string) => {
      await bench.run();
      await expect(bench.response).toContainText(`"notes":${notes}`);
    };
    await form.button("Fill in notes").click();
    for (const [key, kind, value] of [
      ["count", "number", "5"],
      ["zip", "string", "SW1"],
    ] as const) {
      await form.button("Add key to notes").press("Enter");
      await form.field("Key of notes.key").fill(key);
      await form.pick(`Kind of notes.${key}`, kind);
      await form.field(`notes.${key}`).fill(value);
    }
    await form.field("notes.count").press("ControlOrMeta+.");
    await page.getByRole("menuitem", { name: "Remove" }).press("Enter");
    await form.field("notes.zip").fill("902");
    await send('{"zip":"902"}');
    await form.field("notes.zip").fill("EC1");
    await send('{"zip":"EC1"}');
    await form.pick("Kind of notes.zip", "number");
    await form.field("notes.zip").fill("7");
    await send('{"zip":7}');
    await expect(frameOf(page).calls).toHaveCount(6);
    await frameOf(page).calls.nth(1).click();
    await expect(form.field("notes.zip")).toHaveValue("EC1");
    await form.field("notes.zip").fill("123");
    await send('{"zip":"123"}');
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

  await test.step("an unlisted value replaces the chosen one, flagged", async () => {
    await bench.openTool("upload");
    await expect(form.field("code")).toHaveValue("code-4999");
    await form.field("code").fill("unlisted");
    await form.field("code").press("ControlOrMeta+Enter");
    await expect(bench.response).toContainText('"code":"unlisted"');
    await expect(form.field("code")).toHaveValue("unlisted");
    await expect(form.field("code")).toHaveAttribute("aria-invalid", "true");
  });
});
