import { approve, serveProtected } from "./auth";
import { button } from "./protocol";
import { choose, frameOf } from "./shell";
import { expect, test } from "./support/fixtures";
import { freePort } from "./support/processes";

test("signing out and removing show at once, and then what the issuer did", async ({
  app,
  page,
  sandbox,
}) => {
  const server = await serveProtected(sandbox, page);
  // The usual port is for auth.spec.ts, which may be running.
  await sandbox.addServer("notes", server.url, "--redirect-uri", `http://127.0.0.1:${await freePort()}/back`);
  await sandbox.addServer("twin", server.url);
  await app.open();
  const auth = page.getByRole("region", { name: "Auth", exact: true });
  const says = (text: string) => expect(page.getByText(text).first()).toBeVisible();
  const show = async (name: string, state: string) => {
    await frameOf(page).row(name).click();
    await expect(page.getByRole("heading", { name, exact: true })).toBeVisible();
    await expect(auth.getByText(state, { exact: true })).toBeVisible();
  };
  const signIn = async () => {
    await button(page, "Sign in").click();
    await approve(await server.nextTab());
    await expect(auth.getByText("Signed in", { exact: true })).toBeVisible();
    // The tools push the next server's row down, and would take a click that is meant for it.
    await expect(frameOf(page).row("Tools")).toBeVisible();
  };
  await show("notes", "Not signed in");
  await signIn();
  await show("twin", "Signed in");

  server.signal("SIGSTOP");
  await button(page, "Sign out").click();
  await says("Revoking the tokens");
  await show("notes", "Not signed in");
  await says("The tokens of twin and notes were not revoked: the issuer gave no answer");
  await expect(page.getByRole("listitem").filter({ hasText: "Revoking the tokens" })).toHaveCount(0);
  server.signal("SIGCONT");

  await signIn();
  await show("twin", "Signed in");
  await choose(page, "Remove server");
  await says("The sign-in of twin stays, because notes has the same URL.");
  await show("notes", "Signed in");
  await choose(page, "Remove server");
  await says("The issuer revoked the sign-in of notes");
  const removed = page.getByRole("listitem").filter({ hasText: "Removed notes and signed out" });
  await removed.getByRole("button", { name: "Undo" }).click();
  await says("Restored notes, signed out");
  await show("notes", "Not signed in");
});
