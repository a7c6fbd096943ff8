import { join } from "node:path";
import { contentsOf } from "./auth";
import { openEntry } from "./protocol";
import { frameOf } from "./shell";
import { expect, test } from "./support/fixtures";
import { paths } from "./support/paths";
import { connect } from "./support/steps";
import { Workbench } from "./workbench";

const tool = "move_an_issue_to_another_project_and_notify_everyone_who_watches_it";
const template = "tracker://projects/{project_key}/issues/{key}/{phrase}{?session_id,password}";
const password = "hunter2-Xy81-plum";

test.beforeEach(({ sandbox }) =>
  sandbox.addServer("tracker", [process.execPath, join(paths.frontend, "e2e/servers/tracker.mjs")]),
);

test("a value that the history hides gets a password box", async ({ app, page, sandbox }) => {
  const { calls } = frameOf(page);
  const { form } = new Workbench(page);
  const boxes = form.root.locator("input[type=password]");
  await sandbox.cli("call", "tracker", tool, `password=${password}`, "issue_key=PROJ-1234", "token=word");
  await app.open();
  await calls.first().click();
  await expect(boxes).toHaveValue(password);
  await form.field("password").press("End");
  await page.keyboard.type("!");
  await expect(boxes).toHaveValue(`${password}!`);

  // A box that is typed in keeps the focus through a run, and changes when it is left.
  await form.field("token").fill("tok9Zq4Lw7Xc2Vb8Nm5Kd3Hs");
  await page.keyboard.press("Enter");
  await expect(calls).toHaveCount(2);
  await expect(form.field("token")).toBeFocused();
  await page.keyboard.press("Tab");
  await expect(boxes).toHaveCount(2);
  await expect(form.root.locator(":focus")).toHaveCount(1);

  await form.option("token", "Mark as plain");
  await expect(boxes).toHaveCount(1);
  await form.option("token", "Leave to the rules");
  await expect(boxes).toHaveCount(2);

  await expect.poll(() => page.evaluate<string>("go.bridge.API.Layout()")).toContain('"callId":2');
  await app.restart();
  await expect(boxes).toHaveCount(2);
  await calls.last().click();
  await expect(boxes).toHaveCount(1);
  await expect(boxes).toHaveValue(password);
});

test("a template's secret is in neither its URI nor the data folder", async ({ app, page, sandbox }) => {
  const { button, calls, response } = frameOf(page);
  const { form } = new Workbench(page);
  await app.open();
  await connect(page, "tracker");
  await openEntry(page, template);
  await form.field("phrase").fill("otter");
  await page.getByRole("option", { name: "phrase-1" }).waitFor();
  await button("Read").click();
  await expect(response).toContainText("No attachments");
  await form.option("phrase", "Mark as secret");
  await expect(page.getByText("phrase is marked secret. 1 past call changed.").first()).toBeVisible();
  await expect(form.field("URI")).toHaveText("tracker://projects//issues//[masked:phrase]");

  await expect.poll(() => page.evaluate<string>("go.bridge.API.Layout()")).toContain('"callId":1');
  await app.restart();
  await expect(form.field("phrase")).toHaveAttribute("type", "password");
  await button("Read").click();
  await expect(calls).toHaveCount(2);
  await expect(response).toContainText("/otter");
  expect(contentsOf(sandbox.home)).not.toContain("otter");
});

test("a copied command masks a password that was never sent, and says so", async ({ app, page }) => {
  const bench = new Workbench(page);
  await app.open();
  await connect(page, "tracker");
  await bench.openTool(tool);
  // The system's clipboard is out of the browser's reach.
  await page.evaluate("void (go.bridge.API.CopyText = async (text) => void (globalThis.copied = text))");
  await bench.form.field("issue_key").fill("PROJ-1234");
  await bench.form.field("password").fill(password);
  await page.keyboard.press("ControlOrMeta+Shift+C");
  await expect(page.getByText("Copied as a patchbay command, with secrets masked").first()).toBeVisible();
  expect(await page.evaluate("copied")).toContain('{"issue_key":"PROJ-1234","password":"[masked:password.');
});
