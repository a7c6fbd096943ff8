import { readFileSync } from "node:fs";
import { join } from "node:path";
import { listener } from "./listener";
import { expect, test } from "./support/fixtures";
import { paths } from "./support/paths";
import type { Sandbox } from "./support/sandbox";
import { commands } from "./support/servers";
import { NativeWindow } from "./support/window";

const treeItem = (name: string) => `[role=treeitem][aria-label="${name}"]`;
const log = '[aria-label="App log"]';

async function openTool(window: NativeWindow, server: string, tool: string) {
  await window.click(treeItem(server));
  await window.click("header button", "Connect");
  await window.click(treeItem(tool));
  await window.waitFor("h1 + span", tool);
}

async function showApp(window: NativeWindow) {
  await window.click("[role=tab]", "App");
  await window.waitFor(log);
  await window.evaluate(`document.querySelector('${log} > div > [aria-expanded=false]')?.click()`);
}

async function appCalls(sandbox: Sandbox) {
  const { stdout } = await sandbox.cli("history", "--source", "app", "--json");
  return JSON.parse(stdout).map(({ name }: { name: string }) => name);
}

test("published apps start, get their result and call their server", async ({ sandbox }) => {
  const apps = {
    "basic-react": "get-time",
    "budget-allocator": "get-budget-data",
    "system-monitor": "get-system-info",
  };
  for (const name of Object.keys(apps)) {
    const entry = join(paths.frontend, `node_modules/@modelcontextprotocol/server-${name}/dist/index.js`);
    await sandbox.addServer(name, [process.execPath, entry, "--stdio"]);
  }
  const window = await NativeWindow.open(sandbox);
  for (const [name, tool] of Object.entries(apps)) {
    await openTool(window, name, tool);
    await window.click("header button", "Run");
    await showApp(window);
    await window.waitFor(log, "ui/notifications/tool-result");
    await window.waitFor(log, "ui/notifications/size-changed");
  }
  await window.waitFor(log, "Result of tools/call");
  await window.evaluate(`document.querySelector('${log} button').focus()`);
  await window.press("shift+Tab");
  await expect.poll(() => window.evaluate("document.activeElement.tagName")).toBe("IFRAME");
  expect(await appCalls(sandbox)).toContain("poll-system-stats");
});

test("an app on the SDK has its tool called, its file saved and its state kept", async ({ sandbox }) => {
  await sandbox.addServer("own", [process.execPath, join(paths.frontend, "e2e/servers/notes.mjs")]);
  const window = await NativeWindow.open(sandbox);
  await openTool(window, "own", "notes");
  await window.click("header button", "Run");
  await window.click("[role=tab]", "App");
  await window.click(`${log} button`, "Tools1");
  await window.click(`[aria-label="The app's tools"] :is(input, textarea)`);
  await window.type("milk");
  await window.press("Return");
  await window.waitFor(`[aria-label="The app's answer"]`, "wrote milk");
  await window.waitFor(`${log} button`, "Tools2");

  expect(await window.waitFor('[aria-label="Download request"] .mono')).toBe("note.txt");
  await window.click('[aria-label="Download request"] button', "Save");
  const file = join(sandbox.dir, "saved.txt");
  await window.saveAs(file);
  await window.click(`${log} button`, "Log");
  await window.waitFor(log, "saved: true");
  expect(readFileSync(file, "utf8")).toBe("milk");

  await window.click('[aria-label="Reload the app"]');
  await window.waitFor(log, "restored: milk");

  const fullScreen = '[aria-label="App in full screen"]';
  for (const inFrame of [false, true]) {
    await window.click('[aria-label="Full screen"]');
    await window.waitFor(fullScreen);
    if (inFrame) {
      await window.press("Tab");
      await expect.poll(() => window.evaluate("document.activeElement.tagName")).toBe("IFRAME");
    }
    await window.press("Escape");
    await expect.poll(() => window.evaluate(`!document.querySelector('${fullScreen}')`)).toBe(true);
  }

  await window.click(treeItem("own"));
  await window.waitFor('[aria-label="Overview"]');
  await window.press("ctrl+Tab");
  await window.waitFor(log, "restored: milk");
});

test("an app reaches what it declares and nothing else", async ({ sandbox }) => {
  const [declared, undeclared] = await Promise.all([listener(), listener()]);
  const probe = join(paths.frontend, "e2e/servers/probe.mjs");
  await sandbox.addServer("own", [process.execPath, probe, declared.origin, undeclared.origin]);
  await sandbox.addServer("other", commands.load());
  const window = await NativeWindow.open(sandbox);
  const attempt = async (name: string) => {
    await window.click('[aria-label="Request"] :is(input, textarea)');
    await window.press("ctrl+a");
    await window.type(name);
    await window.press("Return");
  };
  await window.click(treeItem("own"));
  await window.click("header button", "Connect");
  await window.click(treeItem("probe"));

  await attempt("escape");
  await showApp(window);
  const said = await window.waitFor(log, "reached: ");
  expect(/reached: .*?\./.exec(said)?.[0]).toBe(
    "reached: the declared origin, the declared origin from eval, the declared origin from a worker.",
  );
  await window.waitFor(
    '[aria-label="What the app goes without"]',
    `kept from ${new URL(undeclared.origin).host}`,
  );
  await window.waitFor(log, "result: released");
  await window.waitFor(log, `connect-src blocked ${undeclared.origin}`);
  await window.click('[aria-label="Link request"] button', "Decline");
  await window.waitFor(log, "thrown on purpose");
  await window.waitFor(log, "missingOnPurpose");
  await window.evaluate('document.documentElement.dataset.theme = "dark"');
  await window.waitFor(log, "theme: dark");
  await expect(window.evaluate('go.bridge.Gate.Invoke("", "Servers", [])')).rejects.toThrow();

  await window.evaluate(
    "void (globalThis.onsecuritypolicyviolation = (event) => (globalThis.blocked = event.effectiveDirective))",
  );
  await attempt("navigate");
  await expect.poll(() => window.evaluate("globalThis.blocked")).toBe("frame-src");
  await attempt("rewrite");
  expect(await window.waitFor(log, "confined/")).toContain("confined/true");

  expect(new Set(declared.heard)).toEqual(new Set(["/declared", "/teardown"]));
  expect(undeclared.sockets).toHaveLength(0);
  expect(await window.evaluate("location.href")).toBe("wails://wails/");
  expect(new Set(await appCalls(sandbox))).toEqual(new Set(["ui://probe/app.html", "release"]));

  await window.untilReloaded(() => attempt("hang"));
  await window.waitFor("body", "An app stopped responding");
});
