import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "@playwright/test";
import { choose, frameOf } from "./shell";
import { expect, test } from "./support/fixtures";
import { commands } from "./support/servers";
import { connect } from "./support/steps";
import { Workbench } from "./workbench";

const password = "hunter2-Xy81-plum";
const token = "tok9Zq4Lw7Xc2Vb8Nm5Kd3Hs";
const passphrase = "end-to-end passphrase";
const hex = (text: string) => Buffer.from(text).toString("hex");

function partsOf(page: Page) {
  const frame = frameOf(page);
  const bench = new Workbench(page);
  const hidden = page.getByRole("region", { name: "Hidden values" });
  return {
    ...frame,
    bench,
    form: bench.form,
    hidden,
    result: frame.response.getByRole("group", { name: "Document" }),
    notice: (text: string) => page.getByRole("listitem").filter({ hasText: text }),
    openHidden: () => hidden.getByRole("button", { name: /^Hidden in the history/ }).click(),
    replay: () => frame.button("Replay the call as it was").click(),
    async unlock() {
      await page.getByLabel("Passphrase", { exact: true }).fill(passphrase);
      await frame.button("Unlock").click();
    },
    /** Waits until the newest of so many calls has succeeded. */
    async succeeded(count: number) {
      await expect(frame.calls).toHaveCount(count);
      await expect(frame.calls.first().getByRole("img", { name: "OK" })).toBeVisible();
    },
    /** Waits until the saved layout has some text, and gives all of it. */
    async layoutWith(text: string) {
      const read = () => page.evaluate<string>("go.bridge.API.Layout()");
      await expect.poll(read).toContain(text);
      return read();
    },
  };
}

test.beforeEach(({ sandbox }) => sandbox.addServer("bank", commands.bank));

test("a field is marked from its menu, which rewrites past calls and outlasts a restart", async ({
  app,
  page,
  sandbox,
}) => {
  const { bench, button, calls, form, hidden, history, layoutWith, notice, request, response, result } =
    partsOf(page);
  await sandbox.cli("call", "bank", "login", "memo=blue-heron-42");
  await sandbox.cli("call", "bank", "login", "memo=blue-heron-42", "user=ada");
  await app.open();
  await calls.first().click();
  await expect(result).toContainText("blue-heron-42");
  await history.getByRole("textbox").fill("heron");
  await expect(calls).toHaveCount(2);

  await form.option("memo", "Mark as secret");
  await expect(notice("memo is marked secret. 2 past calls changed.")).toBeVisible();
  await expect(request.getByText("secret", { exact: true })).toBeVisible();
  await expect(form.field("memo")).toHaveAttribute("type", "password");
  await expect(form.field("memo")).toHaveValue("blue-heron-42");
  await expect(result).toContainText("[masked:memo.");
  await expect(hidden).toContainText("Hidden in the history: memo");
  await expect(calls).toHaveCount(0);

  await layoutWith("login");
  await app.restart();
  await expect(form.field("memo")).toHaveAttribute("type", "password");
  await response.getByRole("tab", { name: "Raw" }).click();
  await expect(result).toContainText("[masked:memo.");
  await form.option("memo", "Leave to the rules");
  await expect(notice("memo is left to the rules. 2 past calls changed.")).toBeVisible();
  await expect(result).toContainText("blue-heron-42");
  await expect(hidden).toBeHidden();
  await expect(request.getByText("secret", { exact: true })).toBeHidden();

  await form.option("password", "Mark as plain");
  await expect(notice("password is marked plain. No past call changed.")).toBeVisible();
  await expect(request.getByText("plain", { exact: true })).toBeVisible();

  await button("Fill in card").click();
  await form.option("card.digits", "Mark as secret");
  await expect(form.field("card.digits")).toHaveAttribute("type", "password");
  await form.type("card.digits", "4711");
  await form.option("card.words", "Mark as secret");
  await form.addItem("card.words");
  await expect(form.field("card.words.0")).toHaveAttribute("type", "password");
  await bench.view("JSON");
  await expect(bench.editor).toContainText('"digits": 4711');
});

test("a field that is marked secret keeps its line breaks", async ({ app, page }) => {
  const { bench, form, notice, request, result } = partsOf(page);
  await app.open();
  await connect(page, "bank");
  await bench.openTool("login");
  await form.field("memo").fill("first\nsecond");
  await form.option("memo", "Mark as secret");
  await expect(notice("memo is marked secret")).toBeVisible();
  await expect(request).toContainText("Holds 1 line break");
  await form.field("memo").press("End");
  await page.keyboard.type("!");
  await page.keyboard.press("Enter");
  await expect(result).toContainText(hex("first\nsecond!"));
});

test("a hidden value is revealed, called no secret, and hidden again by Undo", async ({
  app,
  page,
  sandbox,
}) => {
  const { button, calls, hidden, notice, openHidden, response, result } = partsOf(page);
  await sandbox.cli("call", "bank", "login", `password=${password}`, "memo=blue-heron-42");
  await sandbox.cli("secrets", "bank", "login", "--secret", "memo");
  await app.open();
  await calls.first().click();
  await expect(hidden).toContainText("Hidden in the history: memo, password");
  await openHidden();
  await button("Reveal password").click();
  await expect(hidden).toContainText(password);
  await button("Hide password").click();
  await expect(hidden).not.toContainText(password);

  await response.getByRole("tab", { name: "Events" }).click();
  await response.getByRole("log").getByText("tools/call").first().click();
  await expect(result).toContainText("[masked:memo.");
  await button("Not a secret: memo").dblclick();
  await expect(result).toContainText("blue-heron-42");
  await expect(hidden.getByRole("listitem")).toHaveText([/^password/]);

  await notice("memo is marked plain. 1 past call changed.").getByRole("button", { name: "Undo" }).click();
  await expect(notice("memo is marked secret. 1 past call changed.")).toBeVisible();
  await expect(result).toContainText("[masked:memo.");
  await expect(response).not.toContainText("blue-heron-42");
});

test("a comparison and a tab in the background follow a mark", async ({ app, page, sandbox }) => {
  const { bench, button, calls, dialog, form, notice, result, succeeded } = partsOf(page);
  const compare = async () => {
    await calls.first().click({ button: "right" });
    await page.getByRole("menuitem", { name: "Compare", exact: true }).click();
  };
  await sandbox.cli("call", "bank", "login", "memo=blue-heron-42");
  await app.open();
  await calls.first().click();
  await form.field("memo").fill("grey-heron-43");
  await bench.run();
  await succeeded(2);
  await calls.first().click();
  await calls.last().click({ modifiers: ["ControlOrMeta"] });
  await compare();
  await expect(dialog).toContainText("grey-heron-43");
  await page.keyboard.press("Escape");

  await form.option("memo", "Mark as secret");
  await expect(notice("2 past calls changed")).toBeVisible();
  await compare();
  await expect(dialog).toContainText("[masked:memo.");
  await expect(dialog).not.toContainText("heron");
  await page.keyboard.press("Escape");

  await bench.openTool("grant");
  await page.evaluate(`go.bridge.API.SetMark("bank", "login", { name: "memo", mark: "plain" })`);
  await button("Close Grant").click();
  await expect(result).toContainText("heron");
});

test("thousands of hidden values leave the result room in a small window", async ({ app, page, sandbox }) => {
  const { calls, hidden, openHidden, result } = partsOf(page);
  await sandbox.cli("call", "bank", "grants");
  await page.setViewportSize({ width: 1024, height: 640 });
  await app.open();
  await calls.first().click();
  await expect(hidden).toContainText("3,000 values");
  await openHidden();
  await expect(hidden.getByRole("listitem").first()).toBeVisible();
  expect(await hidden.getByRole("listitem").count()).toBeLessThan(30);
  expect((await result.boundingBox())?.height).toBeGreaterThan(90);
});

test("Replay and Run send the real password after a restart", async ({ app, page }) => {
  const { bench, form, hidden, layoutWith, replay, result, succeeded } = partsOf(page);
  await app.open();
  await connect(page, "bank");
  await bench.openTool("login");
  await form.field("password").fill(password);
  await form.field("issue_key").fill("PROJ-1234");
  await bench.run();
  await expect(result).toContainText(password);
  await expect(hidden).toHaveText(/Hidden in the history: password\s*1 value/);
  await replay();
  await succeeded(2);
  await layoutWith('"callId":2');

  await app.restart();
  await expect(result).toContainText("PROJ-1234");
  await expect(result).toContainText("[masked:password.");
  await expect(form.field("password")).toHaveValue(password);
  await bench.run();
  await succeeded(3);
  await expect(result).toContainText(password);
  await layoutWith('"callId":3');

  await app.restart();
  await replay();
  await succeeded(4);
  await expect(result).toContainText(password);
  await expect(result).toContainText(hex(password));
  await expect(form.field("password")).toHaveValue(password);
});

test("a secret in a resource's URI stays out of its tab and of the layout", async ({ app, page }) => {
  const { bench, button, layoutWith, notice, openHidden, replay, response, succeeded, tabs } = partsOf(page);
  await app.open();
  await connect(page, "bank");
  await bench.openTool("statement");
  await bench.run();
  await response.getByText(`bank://statement?access_token=${token}`).click();
  await expect(response).toContainText("Balance: 12");
  await expect(tabs).toContainText("access_token=[masked:");
  expect(await layoutWith('"callId":2')).not.toContain(token);

  await app.restart();
  await replay();
  await succeeded(3);
  expect(await layoutWith('"callId":3')).not.toContain(token);
  await expect(tabs).not.toContainText(token);

  await app.restart();
  await button("Read").click();
  await succeeded(4);
  await expect(response).toContainText("Balance: 12");
  await layoutWith('"callId":4');

  await app.restart();
  await openHidden();
  await button("Not a secret: access_token").click();
  await expect(notice("access_token is marked plain")).toBeVisible();
  await expect(tabs).toContainText(token);
});

test.describe("with the passphrase still to be given", () => {
  test.beforeEach(async ({ app, page, sandbox }) => {
    await sandbox.cli("call", "bank", "login", `password=${password}`);
    sandbox.env.PATCHBAY_PASSPHRASE = undefined;
    await app.open();
    await partsOf(page).calls.first().click();
  });

  test("Replay asks for it, and fills the draft with the real value", async ({ page }) => {
    const { form, replay, result, succeeded, unlock } = partsOf(page);
    await expect(form.field("password")).toHaveValue(/^\[masked:password\./);
    await replay();
    await unlock();
    await succeeded(2);
    await expect(result).toContainText(password);
    await expect(form.field("password")).toHaveValue(password);
  });

  test("Run asks for it", async ({ page }) => {
    const { bench, form, result, unlock } = partsOf(page);
    await expect(form.field("password")).toHaveValue(/^\[masked:password\./);
    await bench.run();
    await unlock();
    await expect(result).toContainText(password);
  });

  test("Reveal and Not a secret ask for it", async ({ page }) => {
    const { button, dialog, hidden, notice, openHidden, result, unlock } = partsOf(page);
    await openHidden();
    await button("Not a secret: password").click();
    await expect(dialog).toContainText("Unlock");
    await page.keyboard.press("Escape");
    await expect(notice("password is marked plain. Past calls need the passphrase to change.")).toBeVisible();

    await button("Reveal password").click();
    await unlock();
    await expect(hidden).toContainText(password);
    await button("Not a secret: password").click();
    await expect(result).toContainText(password);
  });

  test("an export asks for it, and for the file only once", async ({ page, sandbox }) => {
    const { notice, unlock } = partsOf(page);
    const file = join(sandbox.dir, "recording.jsonl");
    // The system's dialog is out of the browser's reach. This stand-in is cancelled the second time.
    await page.evaluate(`{
      const answers = [${JSON.stringify(file)}];
      go.bridge.API.ChooseRecordingPath = async () => answers.pop() ?? "";
    }`);
    await choose(page, "export all calls");
    await unlock();
    await expect(notice("Exported 1 call, with secrets masked")).toBeVisible();
    expect(readFileSync(file, "utf8")).not.toContain(password);
  });
});

test.describe("with no keyring and no passphrase", () => {
  test.use({ appEnv: { PATCHBAY_PASSPHRASE: undefined } });

  test("a value is not kept, and Not a secret helps later calls", async ({ app, page, sandbox }) => {
    const { bench, button, calls, form, hidden, notice, openHidden, response, result } = partsOf(page);
    await sandbox.cli("call", "bank", "login", `password=${password}`);
    await app.open();
    await calls.first().click();
    await openHidden();
    await expect(hidden).toContainText("no keyring or passphrase");
    await expect(hidden.getByRole("listitem")).toContainText("Not kept");
    await expect(button("Reveal password")).toBeHidden();

    await form.option("password", "Mark as secret");
    await expect(form.field("password")).toHaveAttribute("placeholder", "Hidden · type to replace");
    await bench.run();
    await expect(response).toContainText("enter the value again");

    await calls.last().click();
    await expect(result).toBeVisible();
    await form.type("password", "another-Pw-77");
    await expect(form.field("password")).toHaveValue("another-Pw-77");
    await button("Not a secret: password").click();
    await expect(notice("password is marked plain. No past call changed.")).toBeVisible();
    await bench.run();
    await expect(result).toContainText("another-Pw-77");
    await expect(hidden).toBeHidden();
  });
});
