import { readFileSync } from "node:fs";
import { join } from "node:path";
import { chain, choosing, flowFolder, node, port } from "./flows";
import { expect, test } from "./support/fixtures";
import type { Sandbox } from "./support/sandbox";
import { commands } from "./support/servers";
import { NativeWindow } from "./support/window";

/** How far below the middle of the canvas there is room to take hold of it. */
const toEmptySpace = `((pane) => {
  const { x, y, width, height } = pane.getBoundingClientRect();
  const empty = (down) => document.elementFromPoint(x + width / 2, y + height / 2 + down) === pane;
  return [...Array(300).keys()].find((down) => empty(down - 1) && empty(down + 1));
})(document.querySelector(".react-flow__pane"))`;

async function pan(window: NativeWindow) {
  const view = () =>
    window.evaluate<string>(`document.querySelector(".react-flow__viewport").style.transform`);
  const before = await view();
  await window.hover(".react-flow__pane");
  await window.moveBy(0, await window.evaluate<number>(toEmptySpace));
  await window.drag(() => window.moveBy(-2, -3, 20));
  await expect.poll(view).not.toBe(before);
}

test("the production window takes a tool from the tree, wires it, and pans over 100 steps", async ({
  sandbox,
}) => {
  await sandbox.addServer("demo", commands.demo);
  const folder = flowFolder(sandbox, { short: chain(1), long: chain(100) });
  const window = await NativeWindow.open(sandbox, "dark");
  await window.click('[role=treeitem][aria-label="demo"]');
  await window.click("header button", "Connect");
  await window.evaluate(choosing(folder));
  await window.click('[aria-label="Flows"] li button', "short");
  await window.waitFor(port("s0", "out", "total"));

  await window.hover('[role=treeitem][aria-label="sync_inventory"]');
  await window.drag(async () => {
    await window.hover(node("s0"));
    await window.moveBy(40, 0, 10);
  });
  await window.waitFor('[aria-label="Step"]', "shelves");
  await window.hover(port("s0", "out", "total"));
  await window.drag(() => window.hover(port("sync_inventory", "in", "shelves")));
  await window.waitFor('[aria-label="Wire from s0 to shelves of sync_inventory"]');

  await window.click('[aria-label="Flows"] li button', "long");
  await window.waitFor(node("s1"));
  await window.click("header button:enabled", "Run");
  await window.waitFor("header [role=status]", "Passed");
  await pan(window);
  await window.click('[aria-label="Show the whole flow"]');
  await pan(window);
});

test("typing is written at a switch to an editor, and the Edit menu undoes and redoes it", async ({
  sandbox,
}) => {
  const search = "  - server: patchbay\n    tool: jq\n    args:\n      filter: tea\n";
  const pause = "  - server: patchbay\n    tool: wait\n";
  const folder = flowFolder(sandbox, { mine: `version: 1\nsteps:\n${search}` });
  const text = () => readFileSync(join(folder, "mine.flow.yaml"), "utf8");
  const window = await NativeWindow.open(sandbox);
  // Down passes over a grey item, so it comes to whichever of Undo and Redo applies.
  const editMenu = async ({ grey }: { grey: string }) => {
    await expect
      .poll(() => window.evaluate("globalThis.greyed?.filter((id) => /^(un|re)do$/.test(id))"))
      .toEqual([grey]);
    await window.inMenu(() => window.press("F10"), "Right", "Down", "Return");
  };
  await window.waitFor("button");
  await window.evaluate(`void ((send) => (go.bridge.API.GreyOutMenuItems = (ids) =>
    send(ids).then(() => (globalThis.greyed = ids))))(go.bridge.API.GreyOutMenuItems)`);
  await window.resize(1200, 760); // which leaves some desktop to switch to
  await window.evaluate(choosing(folder));
  await window.click('[aria-label="Flows"] li button', "mine");
  await window.click(`${node("step1")} .label`);
  await window.click('[aria-label="Step"] [aria-label="filter"]');
  await window.press("End");
  await window.type("pot");

  const saved = `version: 1\nsteps:\n  # from the editor\n${pause}${search.replace("tea", "teapot")}      input: 5\n`;
  await window.whileAway(async () => {
    await expect.poll(text).toContain("teapot");
    flowFolder(sandbox, { mine: saved });
    await window.waitFor(node("step2"));
  });
  await window.type("s");
  await window.click(`${node("step2")} .label`);
  await expect.poll(text).toBe(saved.replace("teapot", "teapots"));

  await window.waitFor('[aria-label="Undo"]:enabled');
  await editMenu({ grey: "redo" });
  await expect.poll(text).toBe(saved);
  await window.waitFor('[aria-label="Undo"]:disabled');
  await editMenu({ grey: "undo" });
  await expect.poll(text).toBe(saved.replace("teapot", "teapots"));
});

async function withUnenteredText(sandbox: Sandbox) {
  const folder = flowFolder(sandbox, { mine: "version: 1\nsteps:\n  - { server: patchbay, tool: jq }\n" });
  const window = await NativeWindow.open(sandbox);
  await window.waitFor("button");
  await window.evaluate(choosing(folder));
  await window.click('[aria-label="Flows"] li button', "mine");
  await window.click(`${node("step1")} .label`);
  await window.click('[aria-label="Add an expectation"]');
  await window.type(".json");
  return window;
}

test("quitting asks about text that is not in its flow", async ({ sandbox }) => {
  const window = await withUnenteredText(sandbox);
  const askToQuit = () => window.inMenu(() => window.press("F10"), "Up", "Return");
  await askToQuit();
  await window.waitFor("[role=dialog]", "The expectation typed for step1");
  await window.click("[role=dialog] button", "Keep working");
  await askToQuit();
  await window.hover("[role=dialog] button", "Discard and quit");
  await window.clickHere();
  await expect.poll(() => window.program.child.exitCode).toBe(0);
});

test("a signal ends the window whatever is typed", async ({ sandbox }) => {
  const { program } = await withUnenteredText(sandbox);
  program.child.kill("SIGTERM");
  await expect.poll(() => program.child.exitCode).toBe(0);
});
