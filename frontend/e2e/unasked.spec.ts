import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Locator } from "@playwright/test";
import { echo, frameOf } from "./shell";
import { expect, test } from "./support/fixtures";
import { commands } from "./support/servers";
import { connect, openTool, run } from "./support/steps";
import { Workbench } from "./workbench";

/** A double click whose second half lands once the screen has changed under the pointer. */
async function doubleClickAcross(target: Locator, change: () => Promise<unknown>) {
  await target.click();
  await change();
  await target.page().mouse.down({ clickCount: 2 });
  await target.page().mouse.up({ clickCount: 2 });
}

test("a double click or a held key answers one question, and Enter waits for required fields", async ({
  app,
  page,
  sandbox,
}) => {
  const { question, response } = new Workbench(page);
  const second = () => expect(question.root).toContainText("Second?");
  await sandbox.addServer("asks", [process.execPath, join(import.meta.dirname, "servers/asks-twice.mjs")]);
  await app.open();
  await connect(page, "asks");
  await openTool(page, "optional");
  await run(page);
  await doubleClickAcross(question.button("Accept"), second);
  await question.button("Decline").click();
  await expect(response).toContainText("accept: decline:");

  await run(page);
  await question.button("Decline").focus();
  await page.keyboard.down("Enter");
  await second();
  await question.button("Accept").focus();
  await page.keyboard.down("Enter");
  await page.keyboard.up("Enter");
  await question.button("Cancel").click();
  await expect(response).toContainText("decline: cancel:");

  await openTool(page, "required");
  await run(page);
  await question.field("note").press("Enter");
  await expect(page.getByText("Not sent: a field is empty or invalid").first()).toBeVisible();
  await question.field("note").fill("filled");
  await question.field("note").press("Enter");
  await second();
  await question.button("Accept").click();
  await expect(response).toContainText("accept:filled accept:");
});

test("a quick second Enter does not answer the question that the first one brought", async ({
  app,
  page,
  sandbox,
}) => {
  const { question, response } = new Workbench(page);
  const press = () => page.keyboard.press("ControlOrMeta+Enter");
  await sandbox.addServer("asks", [process.execPath, join(import.meta.dirname, "servers/asks-twice.mjs")]);
  await app.open();
  await connect(page, "asks");
  await openTool(page, "optional");
  const start = Date.now();
  await page.clock.setFixedTime(start);
  await press();
  await question.root.focus();
  await page.clock.setFixedTime(start + 150);
  await press();
  await question.button("Accept").press("Enter");

  await page.clock.setFixedTime(start + 1000);
  await question.field("note").fill("seen");
  await press();
  await expect(question.root).toContainText("Second?");
  await question.root.focus();
  await press();
  await question.button("Decline").click();
  await expect(response).toContainText("accept:seen decline:");
});

test("an unsent draft outlives the history, Replay, a restart, Esc and renaming", async ({
  app,
  page,
  sandbox,
}) => {
  const { button, calls, dialog, request, response } = frameOf(page);
  const message = request.getByRole("textbox");
  await sandbox.addServer("load", commands.load());
  await app.open();
  await connect(page, "load");
  await openTool(page, "echo");
  await echo(page, "one");
  await echo(page, "two");
  await calls.last().click();
  await expect(message).toHaveValue("one");
  await expect(button("Restore draft")).toBeHidden();

  await message.fill("unsent");
  await calls.first().click();
  await expect(message).toHaveValue("two");
  await calls.last().click();
  await expect(message).toHaveValue("one");
  await button("Restore draft").click();
  await expect(message).toHaveValue("unsent");

  await doubleClickAcross(button("Replay the call as it was"), () => expect(button("Compare")).toBeVisible());
  await expect(message).toHaveValue("one");
  await expect(button("Restore draft")).toBeVisible();
  const stored = (kind: string) => page.evaluate(`go.bridge.API.Draft("load", "${kind}", "echo")`);
  await expect.poll(() => stored("tool.aside1")).toContain("unsent");
  await expect.poll(() => stored("tool")).toContain("one");
  await expect.poll(() => page.evaluate("go.bridge.API.Layout()")).toContain('"callId":3');
  await app.restart();
  await expect(message).toHaveValue("one");
  await button("Restore draft").click();
  await expect(message).toHaveValue("unsent");
  await expect(response).toContainText("ECHO:one");
  await expect(calls).toHaveCount(3);

  const name = dialog.getByRole("textbox", { name: "Name", exact: true });
  await page.keyboard.press("ControlOrMeta+e");
  await name.fill("dropped");
  const removers = dialog.getByRole("button", { name: /^Remove argument/i });
  await doubleClickAcross(removers.first(), () => expect(removers).toHaveCount(1));
  await expect(removers).toHaveCount(1);
  await page.keyboard.press("Escape");
  await expect(dialog.getByRole("alert")).toContainText("Closing would lose");
  await expect(name).toHaveValue("dropped");
  await button("Discard and close").click();

  const rename = async (to: string) => {
    await page.keyboard.press("ControlOrMeta+e");
    await name.fill(to);
    await button("Save").click();
    await expect(page.getByRole("contentinfo")).toContainText(to);
  };
  await rename("other");
  await message.fill("newer");
  await rename("load");
  await expect(message).toHaveValue("newer");
});

test("Follow ends with its call's place on screen, and a load test keeps a Cancel", async ({
  app,
  page,
  sandbox,
}) => {
  const { button, calls, dialog, response } = frameOf(page);
  const entry = join(sandbox.dir, "watched/server.mjs");
  mkdirSync(join(entry, ".."));
  writeFileSync(entry, `import ${JSON.stringify(join(import.meta.dirname, "servers/load.mjs"))};`);
  await sandbox.addServer("load", ["node", entry, "0"]);
  await app.open();
  await connect(page, "load");
  await openTool(page, "echo");
  await echo(page, "one");
  await button("Follow").click();
  await expect(page.getByRole("region", { name: "Watch" })).toBeVisible();
  await echo(page, "two");
  await expect(button("Follow")).toHaveAttribute("aria-pressed", "true");
  await calls.last().click();
  await expect(response).toContainText("ECHO:one");
  await expect(button("Follow")).toHaveAttribute("aria-pressed", "false");
  await button("Dismiss").click();

  await button("Follow").click();
  await expect(button("Follow")).toHaveAttribute("aria-pressed", "true");
  await button("Load test").click();
  await dialog.getByRole("textbox", { name: "Calls" }).fill("100000000");
  await dialog.getByRole("checkbox").check();
  await button("Make 100,000,000 calls").click();
  await expect(page.getByText("Stopped following").first()).toBeVisible();
  await expect(button("Cancel test")).toBeHidden();

  await button("Close Echo").click();
  await button("Cancel test").click();
  await expect(button("Load testing echo")).toBeHidden();
  await calls.first().click();
  await expect(response.getByRole("status")).toHaveText("Cancelled");
});
