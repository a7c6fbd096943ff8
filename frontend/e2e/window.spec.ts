import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "./support/fixtures";
import { commandLine, commands } from "./support/servers";
import { NativeWindow } from "./support/window";

const treeItem = (name: string) => `[role=treeitem][aria-label="${name}"]`;
const response = '[aria-label="Response"]';

test("the production window adds a server, runs a tool and has the call after a restart", async ({
  sandbox,
}) => {
  let window = await NativeWindow.open(sandbox);
  await window.click('[aria-label="Command or URL"]');
  await window.type(commandLine(commands.everything));
  await window.press("Return");

  await window.click(treeItem("get-sum"));
  await window.click('[aria-label="Request"] input');
  await window.type("2");
  // Checking the first value may move the second field from under the pointer.
  await expect(async () => {
    await window.click('[aria-label="Request"] input[value=""]');
    expect(await window.evaluate("document.activeElement.value")).toBe("");
  }).toPass();
  await window.type("3");
  await window.press("ctrl+Return");
  expect(await window.waitFor(`${response} article`)).toContain("The sum of 2 and 3 is 5.");
  await window.close();

  window = await NativeWindow.open(sandbox, "dark");
  expect(await window.evaluate('matchMedia("(prefers-color-scheme: dark)").matches')).toBe(true);
  await window.click('[aria-label="History"] button', "get-sum");
  expect(await window.waitFor(`${response} article`)).toContain("The sum of 2 and 3 is 5.");
});

test("the production window draws media and Markdown, and reaches the last of ten million rows", async ({
  sandbox,
}) => {
  await sandbox.addServer("content", commands.content);
  const window = await NativeWindow.open(sandbox);
  const run = async (tool: string) => {
    await window.click(treeItem(tool));
    await window.waitFor("h1 + span", tool);
    await window.click("header button:enabled", "Run");
  };
  await window.click(treeItem("content"));
  await window.click("header button", "Connect");

  await run("kinds");
  await window.click(`${response} button`, "Show as Markdown");
  await window.waitFor(`${response} td`, "2× quicker");
  await expect.poll(() => window.evaluate(`document.querySelector('${response} img').naturalWidth`)).toBe(1);
  await expect.poll(() => window.evaluate(`document.querySelector('${response} audio')?.duration`)).toBe(1);

  await run("tall");
  const rows = `${response} [aria-label="Document"]`;
  await window.click(rows, '"first"');
  await window.press("End");
  await window.waitFor(rows, '"last"');
  const gapBelowLastRow = await window.evaluate<number>(`((rows) =>
    rows.getBoundingClientRect().bottom - [...rows.querySelectorAll("span")].at(-1).parentElement.getBoundingClientRect().bottom
  )(document.querySelector('${rows}'))`);
  expect(Math.abs(gapBelowLastRow)).toBeLessThan(2);
});

test("the production window copies and saves a result as it was sent", async ({ sandbox }) => {
  await sandbox.addServer("load", commands.load());
  const window = await NativeWindow.open(sandbox);
  await window.click(treeItem("load"));
  await window.click("header button", "Connect");
  await window.click(treeItem("blob"));
  await window.click('[aria-label="Request"] input');
  await window.type("50");
  await window.press("Return");
  await window.waitFor(response, "BLOB_50_OK");
  const sent = '{"marker":"BLOB_50_OK","rows":[],"pad":"xxxxxxxx"}';

  await window.click(`${response} [aria-label="Copy"]`);
  await window.waitFor("body", "Copied");
  await window.click('[aria-label="Filter tools"]');
  await window.press("ctrl+v");
  await expect.poll(() => window.evaluate("document.activeElement.value")).toBe(sent);

  const file = join(sandbox.dir, "saved.json");
  await window.press("ctrl+shift+s");
  await window.saveAs(file);
  await window.waitFor("body", "Saved to");
  expect(readFileSync(file, "utf8")).toBe(sent);
});
