import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "./support/fixtures";
import { startKeyring } from "./support/keyring";
import { commands } from "./support/servers";
import { NativeWindow } from "./support/window";

const treeItem = (name: string) => `[role=treeitem][aria-label="${name}"]`;
const field = (name: string) => `[aria-label="Request"] [aria-label="${name}"]`;
const response = '[aria-label="Response"]';

async function openLogin(window: NativeWindow) {
  await window.click(treeItem("bank"));
  await window.click("header button", "Connect");
  await window.click(treeItem("login"));
}

test("quitting saves a draft that the page has not saved yet", async ({ sandbox }) => {
  await sandbox.addServer("bank", commands.bank);
  let window = await NativeWindow.open(sandbox);
  await openLogin(window);
  await window.click(field("user"));
  // With its timers stopped the page saves only when it is told of the quit, however slow this test is.
  await window.evaluate("void (globalThis.setTimeout = () => 0)");
  await window.type("ada");
  await window.quit();

  window = await NativeWindow.open(sandbox);
  await window.waitFor(field("user"));
  expect(await window.evaluate(`document.querySelector('${field("user")}').value`)).toBe("ada");
});

test("the keyring opens a sealed setting and a replayed password in the next login session", async ({
  sandbox,
}) => {
  const token = "tok-5f3a9c1e7b";
  const password = "hunter2-plum-81";
  const keyring = await startKeyring(sandbox);
  // It starts only with its token, which it knows by a checksum so that the command holds no copy.
  const checksum = execFileSync("cksum", { input: token, encoding: "utf8" }).trim();
  const guard = `test "$(printenv API_TOKEN | tr -d '\\n' | cksum)" = "${checksum}" && exec "$@"`;
  await sandbox.addServer("bank", ["sh", "-c", guard, "sh", ...commands.bank], `--env=API_TOKEN=${token}`);
  let window = await NativeWindow.open(sandbox);
  await openLogin(window);
  await window.click(field("password"));
  await window.type(password);
  await window.press("ctrl+Return");
  await window.waitFor(response, password);
  await window.quit();
  await keyring.stop();

  for (const file of readdirSync(sandbox.home, { recursive: true, withFileTypes: true })) {
    if (!file.isFile()) continue;
    const content = readFileSync(join(file.parentPath, file.name));
    expect(
      [token, password].filter((secret) => content.includes(secret)),
      file.name,
    ).toEqual([]);
  }
  expect((await sandbox.cli("tools", "bank")).stderr).toContain("keyring is missing or locked");

  await startKeyring(sandbox);
  window = await NativeWindow.open(sandbox);
  await window.waitFor(response, "[masked:password.");
  await window.click('[aria-label="Replay the call as it was"]');
  await window.waitFor(response, password);
  expect(await window.waitFor(response, "hex")).toContain(Buffer.from(password).toString("hex"));
});
