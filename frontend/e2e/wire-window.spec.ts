import { expect, test } from "./support/fixtures";
import { NativeWindow } from "./support/window";
import { unruly } from "./wire";

const treeItem = (name: string) => `[role=treeitem][aria-label="${name}"]`;

test("the production window composes a ping while its log is flooded", async ({ sandbox }) => {
  await sandbox.addServer("flood", unruly("flood"));
  const window = await NativeWindow.open(sandbox, "dark");
  await window.click(treeItem("flood"));
  await window.click("header button", "Connect");
  await window.press("ctrl+j");
  await window.waitFor('[aria-label="Frames"]', "handled job");

  await window.press("ctrl+shift+n");
  await window.click('[aria-label="Method"]');
  await window.type("pin");
  await window.click("[role=option]", "ping");
  await window.click("header button:enabled", "Send");
  await window.waitFor('[aria-label="Response"] [role=status]', "OK");

  await window.click('[aria-label="Show only"] button', "Requests");
  await window.click('[aria-label="Frames"] button', "result ping");
  expect(await window.waitFor('[aria-label="Frame"]', "jsonrpc")).toContain('"result"');
});
