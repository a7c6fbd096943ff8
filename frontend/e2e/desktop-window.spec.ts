import { readFileSync } from "node:fs";
import { join } from "node:path";
import { chain, choosing, flowFolder, node } from "./flows";
import { expect, test } from "./support/fixtures";
import { commands } from "./support/servers";
import { NativeWindow } from "./support/window";

const filter = '[aria-label="Filter tools"]';

test("menus, the clipboard and zoom work, and quitting keeps the size, the zoom and a half-typed field", async ({
  sandbox,
}) => {
  await sandbox.addServer("demo", commands.demo);
  let window = await NativeWindow.open(sandbox);
  const eventually = (expression: string) => expect.poll(() => window.evaluate(expression));
  const typed = () => eventually("document.activeElement.value");
  const menu = (...keys: string[]) => window.inMenu(() => window.press("F10"), ...keys, "Return");

  await window.click('[role=treeitem][aria-label="demo"]');
  await window.click("header button", "Connect");
  await window.waitFor("footer", "Connected");
  await window.click(filter);
  await window.type("tea");
  await window.press("ctrl+a", "ctrl+c", "End", "ctrl+v");
  await typed().toBe("teatea");
  await window.press("ctrl+z");
  await typed().toBe("tea");
  await menu("Right", "Up", "Up"); // Edit, Paste
  await typed().toBe("teatea");
  await window.inMenu(() => window.clickHere("right"), "Up", "Up", "Return");
  await typed().toBe("teateatea");
  await window.press("Escape");

  // A scroll bar that lay over its pane, and so took no room, would be painted over dialogs too.
  await window.resize(1000, 480);
  await eventually(
    "((tree) => tree.offsetWidth - tree.clientWidth)(document.querySelector('[role=tree]'))",
  ).toBeGreaterThan(0);

  // A key that fired twice would go two steps.
  await window.resize(1200, 760);
  await window.press("ctrl+equal");
  await window.waitFor("footer", "110%");
  await menu("Right", "Right", "Down", "Down", "Down", "Down"); // View, Zoom in
  await eventually("innerWidth").toBe(1200 / 1.25);

  const folder = flowFolder(sandbox, { searches: chain(2) });
  await window.evaluate(choosing(folder));
  await window.click("aside button", "searches");
  await window.click(`${node("s0")} .label`);
  await window.click('[aria-label="Step"] textarea');
  await window.press("End");
  await window.type("pot");
  await window.close();
  expect(readFileSync(join(folder, "searches.flow.yaml"), "utf8")).toContain("teapot");

  window = await NativeWindow.open(sandbox);
  await eventually("[outerWidth, outerHeight, innerWidth]").toEqual([1200, 760, 1200 / 1.25]);
  await window.press("ctrl+0");
  await eventually("innerWidth").toBe(1200);
});
