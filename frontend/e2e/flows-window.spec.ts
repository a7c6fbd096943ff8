import { chain, choosing, flowFolder, node, port } from "./flows";
import { expect, test } from "./support/fixtures";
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
