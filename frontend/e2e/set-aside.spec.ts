import { choose, echo, frameOf } from "./shell";
import { expect, test } from "./support/fixtures";
import { commands } from "./support/servers";
import { connect, openTool } from "./support/steps";

test("drafts that were set aside outlive a restart, until they are discarded", async ({
  app,
  page,
  sandbox,
}) => {
  const { button, calls, request } = frameOf(page);
  const message = request.getByRole("textbox");
  const restartOnceStored = async (text: string) => {
    await expect
      .poll(() => page.evaluate('window.go.bridge.API.Draft("load", "tool", "echo")'))
      .toContain(text);
    await app.restart();
    await expect(message).toHaveValue(text);
  };
  await sandbox.addServer("load", commands.load());
  await app.open();
  await connect(page, "load");
  await openTool(page, "echo");
  await echo(page, "sent");
  for (const text of ["first", "second", "third"]) {
    await message.fill(text);
    await calls.first().click();
    await expect(message).toHaveValue("sent");
  }
  await message.fill("edited");
  await restartOnceStored("edited");

  await button("Discard").click();
  await button("Restore draft").click();
  await expect(message).toHaveValue("second");
  await button("Restore draft").click();
  await expect(message).toHaveValue("first");
  await button("Discard").click();
  await button("Discard").click();
  await expect(button("Restore draft")).toBeHidden();
  await message.fill("last");
  await restartOnceStored("last");
  expect(await page.evaluate('window.go.bridge.API.Draft("load", "tool.aside1", "echo")')).toBe("");
  await expect(button("Restore draft")).toBeHidden();
});

test("a draft that the history does not have is set aside: pruned, or replayed unrecorded", async ({
  app,
  page,
  sandbox,
}) => {
  const { button, dialog, request, row } = frameOf(page);
  const message = request.getByRole("textbox");
  const restore = async (text: string) => {
    await button("Restore draft").click();
    await expect(message).toHaveValue(text);
  };
  await sandbox.addServer("load", commands.load());
  await app.open();
  await connect(page, "load");
  await openTool(page, "echo");
  await message.fill("typed");
  await button("Reset arguments").click();
  await expect(message).toHaveValue("");
  await echo(page, "pruned");
  expect((await sandbox.cli("history", "prune", "load")).code).toBe(0);
  await restore("typed");
  await restore("pruned");
  await button("Discard").click();

  await row("load").click();
  await choose(page, "Edit server");
  await dialog.getByLabel("Record its calls").uncheck();
  await button("Save").click();
  await openTool(page, "echo");
  await echo(page, "unrecorded");
  await button("Replay the call as it was").click();
  await expect(button("Compare")).toBeVisible();
  await button("Reset arguments").click();
  await expect(message).toHaveValue("");
  await restore("unrecorded");
});
