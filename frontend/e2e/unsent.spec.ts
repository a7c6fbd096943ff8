import { openEntry } from "./protocol";
import { choose, echo, frameOf } from "./shell";
import { expect, test } from "./support/fixtures";
import { commands } from "./support/servers";
import { connect } from "./support/steps";

test("a subscription reads with the _meta that was sent, not with what is being typed", async ({
  app,
  page,
  sandbox,
}) => {
  const { button, request, response } = frameOf(page);
  const writeMeta = async (text: string) => {
    await request.getByRole("tab", { name: "_meta" }).click();
    await page.getByRole("textbox", { name: "_meta as JSON" }).press("ControlOrMeta+a");
    await page.keyboard.insertText(text);
  };
  const reads = async () => Number(/read (\d+)/.exec(await response.innerText())?.[1] ?? 0);
  await sandbox.addServer("ticker", commands.ticker);
  await app.open();
  await connect(page, "ticker");
  await openEntry(page, "ticker://reads");
  await writeMeta('{"note": "sent"}');
  await request.getByRole("tab", { name: "Resource" }).click();
  await button("Subscribe").click();
  await expect(response).toContainText("with sent");
  for (const typed of ['{"note": "typed"}', '{"note": ']) {
    await writeMeta(typed);
    const before = await reads();
    await expect.poll(reads).toBeGreaterThan(before + 1);
    await expect(response).toContainText("with sent");
  }
});

test("a draft whose call was not recorded can be restored", async ({ app, page, sandbox }) => {
  const { button, calls, dialog, request, row } = frameOf(page);
  await sandbox.addServer("load", commands.load());
  await sandbox.cli("call", "load", "echo", "message=recorded");
  await app.open();
  await row("load").click();
  await choose(page, "Edit server");
  await dialog.getByLabel("Record its calls").uncheck();
  await button("Save").click();
  await calls.first().click();
  await expect(request.getByRole("textbox")).toHaveValue("recorded");
  await echo(page, "the only copy");
  await calls.first().click();
  await expect(request.getByRole("textbox")).toHaveValue("recorded");
  await button("Restore draft").click();
  await expect(request.getByRole("textbox")).toHaveValue("the only copy");
});

test("a call killed before it was sent offers no replay, and its draft is kept", async ({
  app,
  page,
  sandbox,
}) => {
  const { button, calls, request, response, row } = frameOf(page);
  const query = request.getByRole("textbox", { name: "query" });
  await sandbox.addServer("shop", commands.demo);
  await sandbox.cli("call", "shop", "search_products", "query=recorded");
  await app.open();
  await row("shop").click();
  // Its unanswered question holds the server's queue.
  await row("draft_description").click();
  await button("Run").click();
  await row("search_products").click();
  await query.fill("the only copy");
  await button("Run").click();
  await expect(response.getByRole("status")).toContainText("Waiting");
  await calls.last().click();
  await expect(query).toHaveValue("recorded");
  await button("Restore draft").click();
  await expect(query).toHaveValue("the only copy");

  app.kill();
  await app.restart();
  await calls.first().click();
  await expect(response).toContainText("before this call was sent. Its arguments were not recorded.");
  await expect(response.getByRole("button", { name: /Replay|Retry|Follow/ })).toHaveCount(0);
  await calls.first().click({ button: "right" });
  await expect(page.getByRole("menuitem", { name: "Replay" })).toBeDisabled();
});
