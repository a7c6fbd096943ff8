import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { choosing, flowFolder } from "./flows";
import { choose } from "./shell";
import { expect, test } from "./support/fixtures";
import { connect, openTool, requestPane, responsePane, run } from "./support/steps";

const source = (greeting: string, more = "") => `
import { serve, text } from ${JSON.stringify(join(import.meta.dirname, "servers/stdio.mjs"))};
serve("greeter", {
  greet: { properties: { name: { type: "string" } }, run: ({ name }) => ({ content: [text(\`${greeting}, \${name}\`)] }) },
  count: { run: () => ({ content: [text("counted")] }) },
  ${more}
});`;

const flow = "version: 1\nsteps:\n  - { id: hello, server: greeter, tool: greet, args: { name: flow } }\n";

test("a save reruns what is followed, and nothing else", async ({ app, page, sandbox }) => {
  const entry = join(sandbox.dir, "greeter/server.mjs");
  mkdirSync(join(entry, ".."));
  writeFileSync(entry, source("Hello"));
  await sandbox.addServer("greeter", ["node", entry]);
  await app.open();
  await connect(page, "greeter");
  await openTool(page, "count");
  await run(page);
  await expect(responsePane(page)).toContainText("counted");
  await openTool(page, "greet");
  await run(page, { name: "world" });
  await expect(responsePane(page)).toContainText("Hello, world");
  await page.getByRole("button", { name: "Follow" }).click();
  const watch = page.getByRole("region", { name: "Watch" });
  await expect(watch).toContainText("Watching for changes");
  const name = requestPane(page).getByRole("textbox", { name: "name" });
  await name.fill("unsent");

  writeFileSync(entry, "serve(;");
  await expect(watch.getByRole("alert")).toContainText("SyntaxError");

  writeFileSync(entry, source("Welcome", "added: {}"));
  const diff = page.getByRole("region", { name: "Since the last result" });
  await expect(diff).toContainText(/Hello, world.*Welcome, world/);
  await expect(watch.getByRole("alert")).toBeHidden();
  await expect(page.getByText("1 compatible")).toBeVisible();
  await expect(name).toHaveValue("unsent");

  await page.getByRole("button", { name: "Follow" }).click();
  await page.evaluate(choosing(flowFolder(sandbox, { greeting: flow })));
  await page.getByRole("button", { name: /^greeting/ }).click();
  await page.getByRole("button", { name: "Run", exact: true }).click();
  await page.getByLabel("Step hello").click();
  await expect(responsePane(page)).toContainText("Welcome, flow");
  const follow = page.getByRole("button", { name: /^Follow/ });
  await follow.click();
  await expect(follow).toHaveAttribute("aria-pressed", "true");
  writeFileSync(entry, source("Goodbye"));
  await expect(diff).toContainText(/Welcome, flow.*Goodbye, flow/);

  await page.keyboard.press("ControlOrMeta+j");
  await expect(page.getByRole("log", { name: "Frames" })).toContainText("Goodbye, flow");
  await page.getByRole("treeitem", { name: "greeter", exact: true }).click();
  await choose(page, "watch restart");
  await page
    .getByRole("button", { name: /^greeting/ })
    .first()
    .click();
  await expect(page.getByRole("main").getByRole("button", { name: /^Follow/ })).toHaveAttribute(
    "aria-pressed",
    "false",
  );

  const { stdout } = await sandbox.cli("history", "--jq", 'map(.name) | join(" ")');
  expect(stdout).toContain("count greet greet greet greet");
  expect(stdout.match(/greet|count/g)).toHaveLength(5);
});

test("code that a call writes is named as its output", async ({ app, page, sandbox }) => {
  const entry = join(sandbox.dir, "greeter/server.mjs");
  const made = JSON.stringify(join(entry, "../made.js"));
  const make = `make: { run: () => { writeFileSync(${made}, "// " + Math.random()); return { content: [text("made")] }; } }`;
  mkdirSync(join(entry, ".."));
  writeFileSync(entry, `import { writeFileSync } from "node:fs";${source("Hello", make)}`);
  await sandbox.addServer("greeter", ["node", entry]);
  await app.open();
  await connect(page, "greeter");
  await openTool(page, "greet");
  await run(page, { name: "world" });
  await page.getByRole("button", { name: "Follow" }).click();
  const watch = page.getByRole("region", { name: "Watch" });
  await expect(watch).toContainText("Watching for changes");
  await openTool(page, "make");
  await run(page);
  await expect(responsePane(page)).toContainText("made");
  await expect(watch).toContainText("made.js changed, taken for the server's output");
});

test("a reply that a restart cuts short can be restored at the next question", async ({
  app,
  page,
  sandbox,
}) => {
  const asking = (message: string) => `
import { ask, serve, text } from ${JSON.stringify(join(import.meta.dirname, "servers/stdio.mjs"))};
const question = { message: "${message}", requestedSchema: { type: "object", properties: { who: { type: "string" } } } };
serve("greeter", {
  greet: { run: async () => ({ content: [text("Hello, " + (await ask("elicitation/create", question)).content.who)] }) },
});`;
  const entry = join(sandbox.dir, "greeter/server.mjs");
  const who = page.getByRole("textbox", { name: "who" });
  const restore = page.getByRole("button", { name: "Restore reply" });
  mkdirSync(join(entry, ".."));
  writeFileSync(entry, asking("Whom?"));
  await sandbox.addServer("greeter", ["node", entry]);
  await app.open();
  await connect(page, "greeter");
  await choose(page, "watch restart");
  await expect(page.getByRole("region", { name: "Watch" })).toContainText("Watching for changes");
  await openTool(page, "greet");
  await run(page);
  await who.fill("half a na");
  writeFileSync(entry, asking("Whom shall I greet?"));
  await expect(who).toBeHidden();

  await run(page);
  await expect(who).toHaveValue("");
  await restore.click();
  await expect(who).toHaveValue("half a na");
  await page.getByRole("button", { name: "Accept" }).click();
  await expect(responsePane(page)).toContainText("Hello, half a na");
  await run(page);
  await expect(who).toHaveValue("");
  await expect(restore).toBeHidden();

  // It stays until it is discarded, since the same words may have been asked about something else.
  await who.fill("half again");
  writeFileSync(entry, `${asking("Whom shall I greet?")}\n`);
  await expect(who).toBeHidden();
  await run(page);
  await expect(page.getByRole("note").filter({ has: restore })).toContainText("“Whom shall I greet?”");
  await who.fill("Ada");
  await page.getByRole("button", { name: "Accept" }).click();
  await expect(responsePane(page)).toContainText("Hello, Ada");
  await run(page);
  await expect(who).toHaveValue("");
  await expect(restore).toBeVisible();
  await page.getByRole("button", { name: "Discard", exact: true }).click();
  await expect(restore).toBeHidden();
});
