// Takes the manual's pictures in the production window, by following the tutorial. `make pictures` runs it.
import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, readFileSync, realpathSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { choosing, flowFolder, node } from "./flows";
import build from "./support/build";
import { paths } from "./support/paths";
import { Sandbox, startDisplay } from "./support/sandbox";
import { NativeWindow } from "./support/window";

const docs = join(paths.root, "docs");
const [width, height] = [1280, 800];
const row = (name: string) => `[role=treeitem][aria-label="${name}"]`;

async function take(window: NativeWindow, name: string) {
  await window.hover("footer");
  await pause(600); // for what fades or slides
  const file = join(docs, "pictures", `${name}.png`);
  await window.screenshot(file);
  execFileSync("mogrify", ["-crop", `${width}x${height}+0+0`, "+repage", "-strip", file]);
}

async function followTheTutorial(sandbox: Sandbox) {
  const server = join(realpathSync(sandbox.dir), "notes/server.mjs");
  cpSync(join(paths.root, "examples/notes/server.mjs"), server);
  await sandbox.addServer("notes", ["node", "server.mjs"], "--cwd", join(server, ".."));
  await sandbox.cli("add", "shop", "--", "patchbay", "demo");
  const window = await NativeWindow.open(sandbox, "light");
  await window.resize(width, height);

  await window.click(row("notes"));
  await window.click("header button", "Connect");
  await window.click(row("search_notes"));
  await window.click("main textarea");
  await window.type("tea");
  await window.press("Return");
  await window.waitFor("main", "Shopping");
  await take(window, "tutorial-call");

  await window.click(row("notes"));
  await window.click("nav button", "Hosts");
  await window.waitFor("main", "Refuses");
  await take(window, "tutorial-hosts");

  await window.click("nav button", "Overview");
  await window.click("main button", "Find bugs");
  await window.waitFor("main", "Invalid regular expression");
  await window.waitFor("main button:enabled", "Run");
  await window.click("main button", "Invalid regular expression");
  await take(window, "tutorial-bugs");

  await window.click(row("shop"));
  await window.click("header button", "Connect");
  await window.waitFor("main", "Estimated");
  await window.click(row("notes"));
  await window.click("nav button", "Overview");
  await window.waitFor("main", "Estimated");
  await take(window, "overview");

  const fixed = readFileSync(server, "utf8")
    .replace("notes.read", "read_note")
    .replace('new RegExp(query, "i").test(note.text)', "note.text.includes(query)");
  writeFileSync(server, fixed);
  await window.click("header button", "Disconnect");
  const [, reading = ""] = /```yaml.*\n([^`]*)/.exec(readFileSync(join(docs, "tutorial.md"), "utf8")) ?? [];
  await window.evaluate(choosing(flowFolder(sandbox, { reading })));
  await window.click('[aria-label="Flows"] li button', "reading");
  await window.click("header button:enabled", "Run");
  await window.waitFor("header [role=status]", "Passed");
  await window.click(node("read"));
  await take(window, "tutorial-flow");
}

build();
mkdirSync(join(docs, "pictures"), { recursive: true });
const display = await startDisplay();
const sandbox = new Sandbox(display, { PATH: `${join(paths.cli, "..")}:${process.env.PATH}` });
try {
  await followTheTutorial(sandbox);
} finally {
  await sandbox.dispose();
  await display.stop();
}
