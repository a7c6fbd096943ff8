import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { listener } from "./listener";
import { choose, frameOf } from "./shell";
import { expect, test } from "./support/fixtures";
import { connect } from "./support/steps";

/** An expression for the elements that a server has made, or in which its control characters go unmarked. */
const obeyed = String.raw`[...document.body.querySelectorAll("*")]
  .filter((element) =>
    element.matches("[data-injected], a[href*='127.0.0.1'], a[href^='javascript']") ||
    (!element.closest("textarea, [aria-live]") &&
      [...element.childNodes].some((node) => node.nodeType === 3 && /[\x1b\u202e]/.test(node.data))))
  .map((element) => element.outerHTML.slice(0, 200))`;

test("a server's text stays text in every pane, and nothing is fetched", async ({ app, page, sandbox }) => {
  const trap = await listener();
  const signal = join(sandbox.dir, "signal");
  const { request, response, dialog, overview, button } = frameOf(page);
  const shows = async (text: string | RegExp, where = page.locator("body")) => {
    await expect(where).toContainText(text);
    expect.soft(await page.evaluate(obeyed), `beside ${text}`).toEqual([]);
  };
  const open = async (name: string, verb = "Run") => {
    await page.locator(`[role=treeitem][aria-label^="${name}"]`).last().click();
    await button(verb).click();
  };
  const pane = (name: string) => page.getByRole("region", { name, exact: true });
  // A script of its own, so that Watch sees the sandbox and not this project.
  const entry = join(sandbox.dir, "server/main.mjs");
  const save = (news?: string) => {
    if (news) writeFileSync(signal, news);
    writeFileSync(
      entry,
      `import ${JSON.stringify(join(import.meta.dirname, "servers/hostile.mjs"))}; // ${news}`,
    );
  };
  mkdirSync(dirname(entry));
  save();
  await sandbox.addServer("s", ["node", entry, trap.origin, signal]);
  await app.open();
  await connect(page, "s");
  await shows("about", overview);

  await open("tool\u202e");
  await button("Show as Markdown").first().click();
  await shows("script", response.getByRole("article").filter({ has: page.getByRole("heading") }));
  await response.getByRole("button", { name: "Replay the call as it was" }).click();
  await response.getByRole("button", { name: "Compare" }).click();
  await shows("text1", dialog);
  await page.keyboard.press("Escape");
  for (const [tab, text] of [
    ["Raw", "jsonrpc"],
    ["Events", "logger"],
  ] as const) {
    await response.getByRole("tab", { name: tab }).click();
    await shows(text, response);
  }
  await request.getByRole("tab", { name: "Schema" }).click();
  await shows("inputSchema", request);

  await choose(page, "Save as test");
  await shows("gpj", dialog);
  await expect(dialog.getByLabel("Name")).toHaveValue(/^[\w-]+$/);
  await dialog.getByLabel("Folder").fill(sandbox.dir);
  await page.keyboard.press("Enter");
  await page.getByRole("button", { name: /^127-0/ }).click();
  await page
    .getByLabel(/^Step /)
    .first()
    .click();
  await shows("help");

  for (const [tool, text] of [
    ["form", "label"],
    ["visit", "gpj"],
    ["sample", "system"],
  ] as const) {
    await open(tool);
    const question = page.getByRole("region", { name: /^Question from/ });
    await shows(text, question);
    await question.getByRole("button", { name: "Decline" }).click();
  }
  await open("fail");
  await shows("error", response.getByRole("alert"));
  await button("Load test").click();
  await dialog.getByRole("checkbox").check();
  await dialog.getByRole("button", { name: /^Make/ }).click();
  await shows("gpj", pane("Errors by cause"));
  await open("file:", "Read");
  await shows("heading", response);
  await open("prompt\u202e", "Get");
  await shows("turn", response);
  await button("Go to").click();
  await dialog.getByRole("combobox").fill("gpj");
  await shows("title", dialog);
  await page.keyboard.press("Escape");

  await choose(page, "Show problems");
  await shows("gpj", pane("Problems"));
  await choose(page, "Show token cost");
  await shows("tool", pane("Token cost"));
  await choose(page, "Show TypeScript types");
  await shows("interface Tools");
  await page.keyboard.press("ControlOrMeta+j");
  await shows("prompts/get", page.getByRole("log"));

  await open("die");
  await shows("dying", response);
  await open("tool\u202e");
  await response.getByRole("tab", { name: "Result" }).click(); // the tab remembers Events
  await response.getByRole("button", { name: "Follow" }).click();
  await expect(pane("Watch")).toContainText("Watching for changes");
  save("die");
  await shows("dying", pane("Watch"));
  save("changed");
  await shows("true", pane("Since the last result"));
  await page
    .getByRole("complementary", { name: "Changed definitions" })
    .getByRole("button", { name: "Show" })
    .click();
  await shows("abouttrue", pane("Changes"));

  expect(trap.sockets).toHaveLength(0);
});
