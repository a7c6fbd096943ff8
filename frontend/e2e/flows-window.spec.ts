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

/** Pans back and forth with the mouse, and gives the times between frames in order of size. */
async function frameTimes(window: NativeWindow): Promise<number[]> {
  const view = () =>
    window.evaluate<string>(`document.querySelector(".react-flow__viewport").style.transform`);
  const before = await view();
  await window.hover(".react-flow__pane");
  await window.moveBy(0, await window.evaluate<number>(toEmptySpace));
  await window.evaluate(`void ((times) => requestAnimationFrame(function note(now) {
    times.push(now);
    if (times === globalThis.frameStarts) requestAnimationFrame(note);
  }))(globalThis.frameStarts = [])`);
  await window.drag(async () => {
    await window.moveBy(-2, -3, 120);
    await window.moveBy(2, 3, 100);
  });
  const starts = await window.evaluate<number[]>("[frameStarts, globalThis.frameStarts = null][0]");
  expect(await view()).not.toBe(before);
  return starts
    .slice(1)
    .map((start, at) => Math.round(start - (starts[at] ?? 0)))
    .sort((a, b) => a - b);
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
  for (const view of ["near", "whole"]) {
    if (view === "whole") await window.click('[aria-label="Show the whole flow"]');
    const times = await frameTimes(window);
    const [median, slow] = [0.5, 0.95].map((share) => times[Math.floor(times.length * share)]);
    console.log(`Panning 100 steps, ${view}: median frame ${median} ms, 95th percentile ${slow} ms`);
  }
});
