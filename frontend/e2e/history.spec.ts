import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { choose, echo, frameOf } from "./shell";
import { expect, test } from "./support/fixtures";
import { commands } from "./support/servers";

test("a click on an old call shows its result and refills the form", async ({ app, page, sandbox }) => {
  const { button, calls, request, response, row } = frameOf(page);
  await sandbox.addServer("load", commands.load());
  await app.open();
  await row("load").click();
  await button("Connect").click();
  await row("echo").click();
  await echo(page, "first");
  await echo(page, "second");
  await button("Close Echo").click();

  await expect(calls).toHaveCount(2);
  await calls.last().click();
  await expect(response).toContainText("ECHO:first");
  await expect(request.getByRole("textbox")).toHaveValue("first");
});

test("calls from the terminal appear in the open window, by server, tool or all", async ({
  app,
  page,
  sandbox,
}) => {
  const { calls, history, response } = frameOf(page);
  await sandbox.addServer("one", commands.load());
  await sandbox.addServer("two", commands.load());
  await app.open();
  await expect(history).toContainText("Run a tool");
  await sandbox.cli("call", "one", "blob", "bytes=100");
  await sandbox.cli("call", "two", "echo", "message=elsewhere");
  await sandbox.cli("call", "one", "echo", "message=terminal");
  await expect(calls).toHaveText([/echo.*one/, /echo.*two/, /blob.*one/]);

  await calls.first().click();
  await expect(response).toContainText("ECHO:terminal");
  await expect(calls).toHaveText([/echo/, /blob/]);
  await history.getByRole("tab", { name: "Tool" }).click();
  await expect(calls).toHaveText([/echo/]);
  await history.getByRole("tab", { name: "All" }).click();
  await expect(calls).toHaveCount(3);
});

test("a long history is drawn a screen at a time, down to its first call", async ({ app, page, sandbox }) => {
  const { calls, history } = frameOf(page);
  await sandbox.addServer("load", commands.load());
  await sandbox.cli("call", "load", "blob", "bytes=100");
  await app.open();
  await expect(calls).toHaveCount(1);
  await page.evaluate(`Promise.all(Array.from({ length: 250 }, () =>
    go.bridge.API.StartCall({ server: "load", method: "tools/call", name: "echo", arguments: "{}" })))`);
  await expect(calls.first()).toContainText("echo");
  await expect(calls.first().getByRole("img", { name: "OK" })).toBeVisible();

  await app.restart();
  await expect(async () => {
    await history.hover();
    await page.mouse.wheel(0, 5000);
    expect(await calls.last().textContent()).toContain("blob");
  }).toPass();
  expect(await calls.count()).toBeLessThan(60);
});

test("a waiting call can be cancelled from the history", async ({ app, page }) => {
  const { button, calls, row } = frameOf(page);
  await app.open();
  await button("Try the demo server").click();
  // Its unanswered question holds the server's queue.
  await row("draft_description").click();
  await button("Run").click();
  await expect(button("1 question waiting")).toBeVisible();
  await row("search_products").click();
  await button("Run").click();
  await expect(calls.first().getByRole("img", { name: "Waiting" })).toBeVisible();

  await button("Cancel search_products").click();
  await expect(calls.first().getByRole("img", { name: "Cancelled" })).toBeVisible();
  await expect(calls.last().getByRole("img", { name: "Running" })).toBeVisible();
});

test("a restart finds the tree, tabs, splits, drafts and history, and starts no server", async ({
  app,
  page,
  sandbox,
}) => {
  const { button, calls, history, request, response, row, tabs } = frameOf(page);
  const starts = join(sandbox.dir, "starts");
  await sandbox.addServer("load", [
    "sh",
    "-c",
    'echo started >> "$0"; exec "$@"',
    starts,
    ...commands.load(),
  ]);
  await app.open();
  await row("load").dblclick();
  await button("Connect").click();
  await row("echo").click();
  await echo(page, "sent");
  await request.getByRole("textbox").fill("not sent yet");
  await page.getByRole("separator", { name: "Resize the history" }).press("ArrowLeft");
  await page.keyboard.press("ArrowLeft");
  const width = (await history.boundingBox())?.width ?? 0;
  await choose(page, "theme dark");
  await expect.poll(() => page.evaluate("window.go.bridge.API.Layout()")).toContain('"theme":"dark"');
  await expect
    .poll(() => page.evaluate('window.go.bridge.API.Draft("load", "tool", "echo")'))
    .toContain("not sent yet");

  await app.restart();
  await expect(tabs).toHaveText("loadEcho");
  await expect(row("flood")).toBeVisible();
  await expect(request.getByRole("textbox")).toHaveValue("not sent yet");
  await expect(response).toContainText("ECHO:sent");
  await expect(calls).toHaveCount(1);
  await expect(page.locator("html")).toHaveCSS("color-scheme", "dark");
  expect(width).toBeGreaterThan(360);
  expect((await history.boundingBox())?.width).toBeCloseTo(width, -1);
  await expect(page.getByRole("contentinfo")).toContainText("Disconnected");
  expect(readFileSync(starts, "utf8")).toBe("started\n");
});

test("an unsaved server's calls are searched, pinned and pruned", async ({ app, page, sandbox }) => {
  const { button, calls, dialog, history, response } = frameOf(page);
  await sandbox.cli("call", "demo", "search_products", "query=kettle");
  await sandbox.cli("call", "demo", "search_products", "query=grinder");
  await app.open();
  await page.getByRole("region", { name: "Recorded servers" }).getByRole("button").click();
  await button("Show the wire log").click();
  await expect(page.getByRole("region", { name: "Wire log" })).toContainText("tools/call");
  await expect(calls).toHaveCount(2);
  await calls.first().click();
  await expect(response).toContainText("total");

  const search = history.getByRole("textbox", { name: "Search the history" });
  await search.fill("kett");
  await expect(calls).toHaveCount(1);
  await calls.click({ button: "right" });
  await page.getByRole("menuitem", { name: "Pin" }).click();
  await search.press("Escape");
  await expect(calls).toHaveCount(2);

  await button("History actions").click();
  await page.getByRole("menuitem", { name: "Prune" }).click();
  await dialog.getByRole("combobox", { name: "Age" }).selectOption("Any age");
  await button("Delete 1 call").click();
  await expect(calls).toHaveCount(1);
  await expect(calls.getByRole("img", { name: "Pinned" })).toBeVisible();
  await expect(response).not.toContainText("total");
});

test("the count of a prune follows pins that change while it is open", async ({ app, page, sandbox }) => {
  const { button, dialog } = frameOf(page);
  await sandbox.addServer("load", commands.load());
  for (const message of ["one", "two"]) await sandbox.cli("call", "load", "echo", `message=${message}`);
  await sandbox.cli("history", "pin", "1");
  await app.open();
  await button("History actions").click();
  await page.getByRole("menuitem", { name: "Prune" }).click();
  await dialog.getByLabel("Age").selectOption("Any age");
  await expect(button("Delete 1 call")).toBeVisible();
  await sandbox.cli("history", "unpin", "1");
  await expect(button("Delete 2 calls")).toBeVisible();
});

test("a call that was never sent does not say that the tool may have run", async ({ app, page, sandbox }) => {
  const { button, calls, response } = frameOf(page);
  const call = {
    type: "call",
    id: 1,
    server: "load",
    method: "tools/call",
    name: "echo",
    outcome: "interrupted",
    startedAt: "2026-03-04T15:00:00Z",
    failure: { stage: "call", code: "unsent", message: "Patchbay closed before this call was sent" },
  };
  const file = join(sandbox.dir, "killed.jsonl");
  writeFileSync(file, `{"type":"recording","version":1}\n${JSON.stringify(call)}\n`);
  await sandbox.cli("history", "open", file);
  await app.open();
  await calls.click();
  await expect(response).toContainText("before this call was sent");
  await expect(button("Retry")).toBeHidden();
});
