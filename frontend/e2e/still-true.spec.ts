// What the window says of a server after its session, its sign-in or a form has moved on.
import { join } from "node:path";
import { approve, serveProtected } from "./auth";
import { choose, echo, frameOf } from "./shell";
import { expect, test } from "./support/fixtures";
import { paths } from "./support/paths";
import { commands } from "./support/servers";
import { connect, openTool, run } from "./support/steps";

const local = (file: string) => [process.execPath, join(paths.frontend, "e2e/servers", file)];

test("an edit or an import warns of a call under way, and an unchanged Save leaves it alone", async ({
  app,
  page,
  sandbox,
}) => {
  const { button, dialog, response } = frameOf(page);
  await sandbox.addServer("asks", local("asks-twice.mjs"));
  await app.open();
  await connect(page, "asks");
  await openTool(page, "optional");
  await run(page);
  await response.getByRole("textbox", { name: "note" }).fill("half typed");
  await choose(page, "Edit server");
  await expect(dialog).toContainText("cancels 1 call under way");
  await button("Save").click();
  await expect(dialog).toBeHidden();

  await choose(page, "Add server");
  await dialog.getByRole("textbox").fill('{"mcpServers":{"asks":{"command":"never-run"}}}');
  await button("Review import").click();
  await dialog.getByLabel("What to do with asks").selectOption("replace");
  await expect(dialog).toContainText("cancels 1 call under way");
  await button("Cancel").click();
  await dialog.getByRole("textbox", { name: "Command or URL" }).fill("");
  await page.keyboard.press("Escape");

  await response.getByRole("button", { name: "Accept" }).click();
  await expect(response).toContainText("Second?");
  await response.getByRole("button", { name: "Decline" }).press("Enter");
  await expect(response).toContainText("accept:half typed");
});

test("a refused call stops asking for a sign-in that has happened", async ({ app, page, sandbox }) => {
  const { button, calls, response, row } = frameOf(page);
  const server = await serveProtected(sandbox, page);
  await sandbox.addServer("notes", server.url);
  await sandbox.cli("call", "notes", "whoami");
  await app.open();
  await calls.first().click();
  await expect(response).toContainText("Sign in to notes");
  await button("Sign in").click();
  await approve(await server.nextTab());
  await expect(response).toContainText("You are signed in to notes now");
  await expect(response).not.toContainText("Sign in to notes");

  await row("notes").click();
  await button("Sign out").click();
  await calls.first().click();
  await expect(response).toContainText("Sign in to notes");
});

test("a template lists the subscriptions that its form has left behind", async ({ app, page, sandbox }) => {
  const { button, dialog, request, response } = frameOf(page);
  const field = request
    .getByRole("combobox", { name: "row" })
    .or(request.getByRole("textbox", { name: "row" }));
  await sandbox.addServer("shelves", local("shelves.mjs"));
  await app.open();
  await connect(page, "shelves");
  await expect(page.getByRole("treeitem", { name: /^Templates/ })).toBeVisible();
  await choose(page, "shelf://{row}");
  await field.fill("a");
  await expect(request.getByRole("status", { name: "URI" })).toHaveText("shelf://a");
  await button("Subscribe").click();
  await expect(response).toContainText("Holds shelf://a");
  await expect(request).not.toContainText("Still subscribed");
  await choose(page, "Edit server");
  await expect(dialog).toContainText("ends 1 subscription");
  await button("Cancel").click();

  await field.fill("b");
  await expect(request).toContainText("Still subscribed to shelf://a");
  await button("Unsubscribe").click();
  await expect(request).not.toContainText("Still subscribed");
  await field.fill("a");
  await expect(request.getByRole("status", { name: "URI" })).toHaveText("shelf://a");
  await expect(button("Subscribe")).toBeVisible();
});

for (const [when, says] of [
  ["first", "Listing this server's tools failed"],
  ["later", "the list is incomplete"],
] as const) {
  test(`a list of tools that fails on a ${when} page is not taken for the whole`, async ({
    app,
    page,
    sandbox,
  }) => {
    await sandbox.addServer("shelves", [...local("shelves.mjs"), when]);
    await app.open();
    await connect(page, "shelves");
    await expect(frameOf(page).overview).toContainText(says);
    for (const pane of ["Types", "Token cost"]) {
      await choose(page, pane);
      await expect(page.getByRole("region", { name: pane })).toContainText(says);
    }
  });
}

test("a draft whose call has been pruned can be restored", async ({ app, page, sandbox }) => {
  const { button, calls, dialog, request } = frameOf(page);
  await sandbox.addServer("load", commands.load());
  await sandbox.cli("call", "load", "echo", "message=pinned");
  await app.open();
  await calls.first().click({ button: "right" });
  await page.getByRole("menuitem", { name: "Pin" }).click();
  await calls.first().click();
  await expect(request.getByRole("textbox")).toHaveValue("pinned");
  await echo(page, "the only copy");
  await button("History actions").click();
  await page.getByRole("menuitem", { name: "Prune" }).click();
  await dialog.getByLabel("Age").selectOption("0");
  await button("Delete 1 call").click();
  await expect(calls).toHaveCount(1);
  await calls.first().click();
  await expect(request.getByRole("textbox")).toHaveValue("pinned");
  await button("Restore draft").click();
  await expect(request.getByRole("textbox")).toHaveValue("the only copy");
});
