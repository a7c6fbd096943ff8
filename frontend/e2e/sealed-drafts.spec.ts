import { frameOf } from "./shell";
import { expect, test } from "./support/fixtures";
import { commands } from "./support/servers";
import { connect, openTool } from "./support/steps";
import { Workbench } from "./workbench";

test.beforeEach(({ sandbox }) => sandbox.addServer("bank", commands.bank));

test("sealed drafts outlive a declined passphrase and later drafts", async ({ app, page, sandbox }) => {
  const { button, calls, dialog } = frameOf(page);
  const { form } = new Workbench(page);
  const passphrase = page.getByLabel("Passphrase", { exact: true });
  const stored = (kind: string) => page.evaluate(`go.bridge.API.Draft("bank", "${kind}", "login")`);
  const setAside = async (field: string, text: string) => {
    await form.field(field).fill(text);
    await calls.first().click();
    await expect(form.field(field)).toHaveValue("");
  };
  await sandbox.cli("call", "bank", "login", "user=ada");
  await app.open();
  await calls.first().click();
  await expect(form.field("user")).toHaveValue("ada");
  await setAside("password", "older-Xy81-plum");
  await form.field("password").fill("newer-Xy81-plum");
  await expect.poll(() => stored("tool")).toContain("newer");
  await expect.poll(() => page.evaluate("go.bridge.API.Layout()")).toContain('"callId":1');

  const known = sandbox.env.PATCHBAY_PASSPHRASE ?? "";
  sandbox.env.PATCHBAY_PASSPHRASE = undefined;
  await app.restart();
  await passphrase.fill("half");
  await page.keyboard.press("Escape");
  await button("Discard and close").click();
  await expect(page.getByText("A sealed draft is set aside.")).toBeVisible();
  await setAside("memo", "plain");
  await form.field("user").fill("bob");
  await expect.poll(() => stored("tool").catch(() => "sealed")).toContain("bob");

  await app.restart();
  await button("Restore draft").click();
  await expect(form.field("memo")).toHaveValue("plain");
  await button("Restore draft").click();
  await passphrase.fill(known);
  await button("Unlock").click();
  await expect(dialog).toBeHidden();
  await expect(form.field("password")).toHaveValue("newer-Xy81-plum");
  await button("Restore draft").click();
  await expect(form.field("password")).toHaveValue("older-Xy81-plum");
});

test("a secret keeps its password box when an earlier item is removed", async ({ app, page, sandbox }) => {
  const { button, calls } = frameOf(page);
  const { form } = new Workbench(page);
  const boxes = form.root.locator("li input[type=password]");
  const token = `ghp_${"9Zq4Lw7Xc2Vb8Nm5Kd".repeat(2)}`;
  await sandbox.cli("call", "bank", "login", `card:={"words":["first","${token}","last"]}`);
  await app.open();
  await connect(page, "bank");
  await calls.first().click();
  await expect(boxes).toHaveValue(token);
  await button("Remove card.words.0").click();
  await expect(form.field("card.words.1")).toHaveValue("last");
  await expect(boxes).toHaveValue(token);

  // A server that only has the name gets none of it.
  await sandbox.cli("remove", "bank");
  await expect(frameOf(page).row("bank")).toBeHidden();
  await sandbox.addServer("bank", commands.bank);
  await connect(page, "bank");
  await openTool(page, "login");
  await expect(form.field("user")).toBeVisible();
  await expect(boxes).toHaveCount(0);
});
