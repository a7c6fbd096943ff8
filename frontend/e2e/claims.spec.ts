// What the window says stays true as things change, and a dead end offers a way on.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { button, openEntry } from "./protocol";
import { frameOf } from "./shell";
import { expect, test } from "./support/fixtures";
import { commands } from "./support/servers";
import { connect, openTool, run } from "./support/steps";

const pidIn = (text: string) => Number(/pid (\d+)\./.exec(text)?.[1]);

test("text is Markdown only when asked, and a subscription pauses with a crash", async ({
  app,
  page,
  sandbox,
}) => {
  const { request, response } = frameOf(page);
  await sandbox.addServer("moody", commands.moody);
  await app.open();
  await connect(page, "moody");
  await openTool(page, "code");
  await run(page);
  await expect(response).toContainText("# comment print(2*3*4, __init__)");
  await button(page, "Show as Markdown").click();
  await expect(response.getByRole("heading", { name: "comment" })).toBeVisible();

  await openEntry(page, "moody://pid");
  await button(page, "Subscribe").click();
  await expect(request).toContainText("Live");
  await expect(response).toContainText(/pid \d+\./);
  process.kill(pidIn(await response.innerText()));
  await expect(request).toContainText("Paused");
  await expect(request).not.toContainText("Live");
  await button(page, "Read").click();
  await expect(request).toContainText("Live");
});

test("a subscription that resumes reads what changed meanwhile", async ({ app, page, sandbox }) => {
  const { request, response } = frameOf(page);
  await sandbox.addServer("moody", commands.moody);
  await app.open();
  await connect(page, "moody");
  await openEntry(page, "moody://pid");
  await button(page, "Subscribe").click();
  await expect(response).toContainText(/pid \d+\./);
  process.kill(pidIn(await response.innerText()));
  await expect(request).toContainText("Paused");

  await openTool(page, "pid");
  await run(page);
  await expect(response).toContainText(/pid \d+\./);
  const restarted = pidIn(await response.innerText());
  await openEntry(page, "moody://pid");
  await expect(request).toContainText("Live");
  await expect(response).toContainText(`pid ${restarted}.`);
});

test("a comparison waits for a call to end", async ({ app, page, sandbox }) => {
  const { calls, dialog } = frameOf(page);
  const file = join(sandbox.dir, "go on");
  await sandbox.addServer("moody", commands.moody);
  await sandbox.cli("call", "moody", "code");
  await app.open();
  await connect(page, "moody");
  await openTool(page, "wait");
  await run(page, { file });
  await expect(calls).toHaveCount(2);
  await calls.nth(0).click({ modifiers: ["ControlOrMeta"] });
  await calls.nth(1).click({ modifiers: ["ControlOrMeta"] });
  await calls.nth(1).click({ button: "right" });
  await page.getByRole("menuitem", { name: "Compare", exact: true }).click();
  await expect(dialog).toContainText("as soon as both have ended");
  writeFileSync(file, "");
  await expect(dialog.getByRole("group", { name: "Changes" })).toContainText("waited");
  await expect(dialog.getByRole("img", { name: "OK" })).toHaveCount(2);
});

test("an old recording's calls stand at their date, and accuse no server", async ({ app, page, sandbox }) => {
  const { calls, history, request } = frameOf(page);
  await sandbox.addServer("moody", commands.moody);
  await sandbox.cli("call", "moody", "pid");
  const file = join(sandbox.dir, "old.jsonl");
  const { stdout } = await sandbox.cli("history", "export", "moody");
  writeFileSync(
    file,
    stdout.replaceAll(/"(startedAt|at)":"\d{4}-\d\d-\d\d/g, '"$1":"2020-01-15').replaceAll("moody", "theirs"),
  );
  await sandbox.cli("call", "moody", "code");
  await app.open();
  await history.getByText("All", { exact: true }).click();
  await expect(calls).toHaveCount(2);
  await sandbox.cli("history", "open", file);
  await expect(calls).toContainText([/code.*moody/, /pid.*moody/, /pid.*theirs/]);

  await calls.last().click();
  await expect(request).toContainText("the tools of theirs are not known");
});

test("a blocked server is restarted from the call that it left unanswered", async ({
  app,
  page,
  sandbox,
}) => {
  const { calls, response } = frameOf(page);
  await sandbox.addServer("moody", commands.moody, "--timeout", "2s");
  await app.open();
  await connect(page, "moody");
  await openTool(page, "block");
  await run(page);
  await expect(response).toContainText("timed out");
  await button(page, "Restart the server").click();
  await expect(page.getByText("Restarted moody", { exact: true })).toBeVisible();
  await openTool(page, "pid");
  await run(page);
  await expect(response).toContainText(/pid \d+\./);
  await expect(calls).toHaveCount(2);
});
