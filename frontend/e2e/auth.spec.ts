import type { Page } from "@playwright/test";
import { approve, claimsOf, contentsOf, serveProtected } from "./auth";
import { button } from "./protocol";
import { choose, frameOf } from "./shell";
import { expect, test } from "./support/fixtures";
import { freePort } from "./support/processes";
import { connect, openTool, responsePane, run } from "./support/steps";
import { NativeWindow } from "./support/window";
import { Workbench } from "./workbench";

const authPane = (page: Page) => page.getByRole("region", { name: "Auth", exact: true });
const signedIn = (page: Page) => expect(authPane(page).getByText("Signed in", { exact: true })).toBeVisible();

test("a sign-in outlives a restart and its token, and leaves no token in sight", async ({
  app,
  page,
  sandbox,
}) => {
  const server = await serveProtected(sandbox, page, { lifetime: 4 });
  // All that the backend tells the page passes here, whether or not it is drawn.
  let toldToPage = "";
  page.on("websocket", (socket) =>
    socket.on("framereceived", ({ payload }) => {
      toldToPage += payload;
    }),
  );
  await app.open();
  await new Workbench(page).addServer(server.url);
  await expect(page.getByRole("treeitem")).toHaveAttribute("title", /Needs sign-in/);
  expect(server.opened()).toEqual([]);

  await button(page, "Sign in").click();
  const tab = await server.nextTab();
  await approve(tab);
  await expect(tab.getByRole("heading")).toHaveText("Signed in");
  await signedIn(page);
  await expect(authPane(page)).toContainText(server.issuer);
  await authPane(page).getByText("Access token claims").click();
  await expect(authPane(page).getByText('"tester"')).toBeVisible();
  await authPane(page).getByText("Last attempt").click();
  await authPane(page).getByRole("button", { name: "Exchange the code" }).click();
  await expect(authPane(page)).toContainText('"access_token":"[masked:access_token]"');
  await openTool(page, "whoami");
  await run(page);
  await expect(responsePane(page)).toContainText("whoami ran for tester with notes:read");

  await app.quit();
  const before = server.issued();
  await server.untilExpired();
  await app.open();
  await openTool(page, "whoami");
  await run(page);
  await expect(frameOf(page).calls.getByRole("img", { name: "OK" })).toHaveCount(2);
  expect(server.issued()[before.length]?.grant).toBe("refresh_token");
  expect(server.opened()).toHaveLength(1);

  await button(page, "Wire").click();
  await expect(page.getByLabel("Frames", { exact: true })).toContainText("tools/call");
  expect(toldToPage).toContain(server.issuer);
  const inSight = toldToPage + (await page.content()) + contentsOf(sandbox.home);
  const tokens = server.issued().flatMap((issued) => [issued.access_token, issued.refresh_token]);
  expect(tokens.filter((token) => inSight.includes(token))).toEqual([]);
});

test("a call that wants more scopes is made again after the sign-in; signing out revokes", async ({
  app,
  page,
  sandbox,
}) => {
  const server = await serveProtected(sandbox, page);
  await sandbox.addServer("notes", server.url);
  await app.open();
  await frameOf(page).row("notes").click();
  await choose(page, "Sign in to server");
  await approve(await server.nextTab());
  await openTool(page, "write_note");
  const bench = new Workbench(page);
  await bench.writeJson('{"note": "refused"}');
  await run(page);
  await expect(responsePane(page)).toContainText("wants more scopes: notes:write");
  await bench.writeJson('{"note": "unsent"}');
  expect(server.opened()).toHaveLength(1);
  await button(page, "Sign in").click();
  await approve(await server.nextTab());
  await expect(responsePane(page)).toContainText("write_note ran for tester with notes:read notes:write");
  await expect(responsePane(page)).toContainText("Given: refused");
  await expect(bench.editor).toContainText("unsent");

  await frameOf(page).row("notes").click();
  await button(page, "Reveal token").click();
  await expect(authPane(page)).toContainText(server.issued()[1]?.access_token ?? "a second token");

  // This one has begun to run by the time that it is refused, so it waits for Replay.
  await openTool(page, "tidy");
  await run(page);
  await expect(responsePane(page)).toContainText("wants more scopes: notes:tasks");
  await button(page, "Sign in").click();
  await approve(await server.nextTab());
  await expect(page.getByText("Signed in to notes", { exact: true })).toHaveCount(1);
  expect((await sandbox.cli("history", "--tool", "tidy", "--jq", "length")).stdout).toBe("1\n");

  await frameOf(page).row("notes").click();
  await choose(page, "Sign out of server");
  await expect(page.getByText("The issuer revoked the last sign-in of notes").first()).toBeVisible();
  await expect(authPane(page)).toContainText("Not signed in");
});

test("a sign-in does not send a refused call from the history until it is replayed", async ({
  app,
  page,
  sandbox,
}) => {
  const { calls } = frameOf(page);
  const server = await serveProtected(sandbox, page);
  await sandbox.addServer("notes", server.url);
  await sandbox.cli("call", "notes", "whoami");
  await app.open();
  await calls.first().click();
  await button(page, "Sign in").click();
  await approve(await server.nextTab());
  await expect(page.getByText("Signed in to notes").first()).toBeVisible();
  await expect(calls).toHaveCount(1);
  await page
    .getByRole("region", { name: /^Notifications/ })
    .getByRole("button", { name: "Replay" })
    .click();
  await expect(responsePane(page)).toContainText("whoami ran for tester");
  await expect(calls).toHaveCount(2);
});

test("neither a sign-in nor Retry sends a refused call to another URL unasked", async ({
  app,
  page,
  sandbox,
}) => {
  const { calls, dialog } = frameOf(page);
  const [server, live] = await Promise.all([serveProtected(sandbox, page), serveProtected(sandbox, page)]);
  await sandbox.addServer("notes", server.url);
  await app.open();
  await frameOf(page).row("notes").click();
  await choose(page, "Sign in to server");
  await approve(await server.nextTab());
  await openTool(page, "write_note");
  await run(page);
  await expect(responsePane(page)).toContainText("wants more scopes");
  await choose(page, "Edit server");
  await dialog.getByLabel("URL", { exact: true }).fill(live.url);
  await button(page, "Save").click();
  await expect(dialog).toBeHidden();
  await button(page, "Sign in").click();
  await approve(await server.nextTab());
  await expect(button(page, "Replay")).toBeVisible();
  await button(page, "Retry").click();
  await expect(page.getByText("not where this call went").first()).toBeVisible();
  await expect(calls).toHaveCount(1);
  await button(page, "Send there").click();
  await expect(calls).toHaveCount(2);
});

test("denied consent, a closed tab and a wrong state each leave a way on", async ({ app, page, sandbox }) => {
  const server = await serveProtected(sandbox, page);
  await sandbox.addServer("notes", server.url);
  await app.open();
  await connect(page, "notes");
  const notice = authPane(page).getByRole("alert");
  await expect(authPane(page)).toContainText("Sign in to notes");

  await button(page, "Sign in").click();
  const denied = await server.nextTab();
  await button(denied, "Deny").click();
  await expect(denied.getByRole("heading")).toHaveText("Not signed in");
  await expect(notice).toContainText("access was denied");

  await button(page, "Sign in").click();
  await (await server.nextTab()).close();
  await expect(authPane(page)).toContainText(server.opened()[1] ?? "a second address");
  await button(page, "Cancel sign-in").click();
  await expect(notice).toContainText("cancelled");

  await button(page, "Sign in").click();
  const tab = await server.nextTab();
  const paste = async (address: string) => {
    await page.getByLabel("Redirect address").fill(address);
    await button(page, "Continue").click();
  };
  await paste(denied.url());
  await expect(notice).toContainText("wrong state");

  // The issuer's last redirect is fetched and not followed, as by a browser on another machine.
  const post = { form: { account: "tester", approve: "yes" }, maxRedirects: 0 };
  const resume = (await tab.request.post(tab.url(), post)).headers().location ?? "";
  await paste((await tab.request.get(resume, { maxRedirects: 0 })).headers().location ?? "");
  await signedIn(page);
  expect(server.opened()).toHaveLength(3);
});

test("a revoked refresh token leads to a sign-in, and back to the call", async ({ app, page, sandbox }) => {
  const server = await serveProtected(sandbox, page, { lifetime: 4 });
  await sandbox.addServer("notes", server.url);
  await app.open();
  await connect(page, "notes");
  await button(page, "Sign in").click();
  await approve(await server.nextTab());
  await openTool(page, "whoami");
  for (const { access_token, refresh_token: token } of server.issued()) {
    const form = { token, client_id: claimsOf(access_token).client_id };
    await expect(await page.request.post(`${server.issuer}/token/revocation`, { form })).toBeOK();
  }
  await server.untilExpired();
  await run(page);
  await expect(responsePane(page)).toContainText("has expired or was revoked");
  expect(server.opened()).toHaveLength(1);
  await page.getByRole("treeitem", { name: /^notes/ }).click();
  const pane = page.getByRole("region", { name: "Auth" });
  await expect(pane).toContainText("None. Sign in again to get one.");
  await expect(pane).not.toContainText(/None named|no refresh token|opaque/);
  await frameOf(page).tabs.getByText("whoami").click();
  await button(page, "Sign in").click();
  await approve(await server.nextTab());
  await expect(responsePane(page)).toContainText("whoami ran for tester");
});

test("the production window signs in", async ({ page, sandbox }) => {
  const server = await serveProtected(sandbox, page);
  await sandbox.addServer("notes", server.url);
  const window = await NativeWindow.open(sandbox);
  await window.click('[role=treeitem][aria-label="notes"]');
  await window.click("header button", "Connect");
  await window.waitFor('[aria-label="Auth"] h2', "Sign in to notes");
  await window.click('[aria-label="Auth"] button', "Sign in");
  await approve(await server.nextTab());
  await window.waitFor("header [role=status]", "Connected");
  expect(await window.waitFor('[aria-label="Auth"]', "Signed in")).toContain(server.issuer);
});

test.describe("with no key", () => {
  test.use({ appEnv: { PATCHBAY_PASSPHRASE: undefined } });

  test("the passphrase and a client id are asked for on the way", async ({ app, page, sandbox }) => {
    const redirectUri = `http://127.0.0.1:${await freePort()}/back`;
    const client = {
      client_id: "desk",
      client_secret: "the desk client's secret",
      redirect_uris: [redirectUri],
      grant_types: ["authorization_code", "refresh_token"],
    };
    const server = await serveProtected(sandbox, page, { clients: [client] });
    await sandbox.addServer("notes", server.url);
    await app.open();
    await connect(page, "notes");

    const { dialog } = frameOf(page);
    await button(page, "Edit").click();
    await expect(dialog.getByLabel("Grant")).toBeHidden();
    await button(page, "OAuth overrides").click();
    await dialog.getByLabel("Grant").selectOption("jwt_bearer");
    await expect(dialog.getByLabel("Redirect URI")).toBeHidden();
    await dialog.getByLabel("Assertion").fill("dropped with its grant, or it would need sealing");
    await dialog.getByLabel("Grant").selectOption("");
    await dialog.getByLabel("Redirect URI").fill(redirectUri);
    await button(page, "Save").click();
    await expect(dialog).toBeHidden();

    await button(page, "Sign in").click();
    await dialog.getByLabel("Passphrase", { exact: true }).fill("a new passphrase");
    await dialog.getByLabel("The same again").fill("a new passphrase");
    await button(page, "Set passphrase").click();
    await expect(authPane(page).getByRole("alert")).toContainText("a client id is needed");
    await expect(authPane(page).getByText(redirectUri, { exact: true })).toBeVisible();
    expect(server.opened()).toEqual([]);
    await expect(button(page, "Sign in")).toBeVisible();
    await page.getByLabel("Client id").fill(client.client_id);
    await page.getByLabel("Client secret").fill(client.client_secret);
    await button(page, "Save and sign in").click();
    await approve(await server.nextTab());
    await signedIn(page);
    expect(contentsOf(sandbox.home)).not.toContain(client.client_secret);

    await app.restart();
    await frameOf(page).row("notes").click();
    await button(page, "Unlock").click();
    await dialog.getByLabel("Passphrase", { exact: true }).fill("a new passphrase");
    await page.keyboard.press("Enter");
    await signedIn(page);
  });
});
