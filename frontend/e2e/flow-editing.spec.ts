import { mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "@playwright/test";
import { choosing, flowFolder, node, openFlow } from "./flows";
import { expect, test } from "./support/fixtures";
import { commands } from "./support/servers";

const button = (page: Page, name: string) => page.getByRole("button", { name, exact: true });
const field = (page: Page, name: string) => page.getByRole("textbox", { name, exact: true });
const outcome = (page: Page) => page.locator("main header").getByRole("status");
const refusals = (page: Page) => page.getByRole("region", { name: "Not in the file" });
const run = (page: Page) => page.keyboard.press("ControlOrMeta+Enter");

const flowOf = (...steps: string[]) => `version: 1\nsteps:\n${steps.join("")}`;
const jq = (filter: string) => `  - server: patchbay\n    tool: jq\n    args:\n      filter: ${filter}\n`;
const order = (name: string, city: string) =>
  `  - server: patchbay\n    tool: order\n    args:\n      to:\n        name: ${name}\n        city: ${city}\n`;

test("typed text and an editor's save both survive, in the step that was typed in", async ({
  app,
  page,
  sandbox,
}) => {
  await app.open();
  const file = await openFlow(page, sandbox, flowOf(order("Ada", "Oslo")));
  const to = field(page, "to");
  const type = (name: string, city: string) => to.fill(JSON.stringify({ name, city }));
  await page.locator(node("step1")).click();
  await type("Grace", "Oslo");
  file.save(flowOf(jq("first"), order("Ada", "Ghent")));
  await expect(page.locator(node("step2"))).toBeVisible();
  await expect(to).toBeFocused();
  await expect(to).toHaveValue(/Grace.*Ghent/s);
  await to.blur();
  await expect.poll(file.read).toBe(flowOf(jq("first"), order("Grace", "Ghent")));

  // When both change one value, the user chooses.
  await type("Mine", "Ghent");
  file.save(flowOf(order("Theirs", "Ghent")));
  await to.blur();
  await expect(refusals(page)).toContainText("another value");
  expect(file.read()).toContain("Theirs");
  await button(page, "Keep mine").click();
  await expect.poll(file.read).toBe(flowOf(order("Mine", "Ghent")));

  // No other step inherits the text of one that is removed.
  await type("Orphan", "Ghent");
  file.save(flowOf(jq("other")));
  await expect(refusals(page)).toContainText("Orphan");
  await button(page, "Discard").click();
  await expect(refusals(page)).toHaveCount(0);
  expect(file.read()).toBe(flowOf(jq("other")));
});

test("refused text is kept, stops a run aloud, and is written once it can be", async ({
  app,
  page,
  sandbox,
}) => {
  await app.open();
  const file = await openFlow(page, sandbox, flowOf(jq(`'{cat: "7"}'`), jq("now")));
  await page.locator(node("step2")).click();
  await field(page, "filter").fill(`\${{ $cat }}`);
  await run(page);
  await expect(refusals(page)).toContainText("unknown variable $cat");
  await expect(page.getByText("Nothing was run").first()).toBeVisible();
  await expect(outcome(page)).toBeEmpty();

  await page.locator(node("step1")).click();
  await field(page, "Add a capture").fill(".json.cat");
  await page.keyboard.press("Enter");
  await expect.poll(file.read).toContain(`filter: \${{ $cat }}`);
  await expect(refusals(page)).toHaveCount(0);

  const whole = file.read();
  await field(page, "filter").fill("halfway");
  file.save(`${whole}  - [`);
  await expect(refusals(page)).toContainText("the file has a problem");
  file.save(whole);
  await expect.poll(file.read).toContain("halfway");
});

test("a run takes a typed expectation, and its results hold only while the file does", async ({
  app,
  page,
  sandbox,
}) => {
  await app.open();
  const file = await openFlow(page, sandbox, flowOf(jq("1 + 1"), jq("40 + 2")));
  const response = page.getByRole("region", { name: "Response" });
  await page.locator(node("step2")).click();
  await field(page, "Add an expectation").fill(".json == 43");
  await run(page);
  await expect(outcome(page)).toContainText("Failed");

  await button(page, "Remove .json == 43").click();
  await expect(outcome(page)).toHaveText("Outdated");
  await expect(page.locator(node("step1"))).toContainText("Passed");
  await run(page);
  await expect(outcome(page)).toContainText("Passed");

  const passing = file.read();
  file.save(passing.replace("steps:\n", `steps:\n${jq("3 + 3")}`));
  await expect(page.locator(node("step3"))).toContainText("Outdated");
  await expect(page.locator(`${node("step1")} [data-run=none]`)).toBeVisible();
  await expect(page.getByRole("region", { name: "Flows" })).not.toContainText("Passed");
  await expect(response).toContainText("as they are now.42");

  file.save(`# Neither a comment nor a place changes what runs.\n${passing}layout: { step1: [0, 0] }\n`);
  await expect(outcome(page)).toContainText("Passed");
});

test("a variable can be given JSON, and the folder is found again when it comes back", async ({
  app,
  page,
  sandbox,
}) => {
  const text = `${flowOf(jq("'1'"))}    expect: ['$ids == [1, 2]', '$word == "3"']\nvars: { ids: null, word: null }\n`;
  await app.open();
  const file = await openFlow(page, sandbox, text);
  const flows = page.getByRole("region", { name: "Flows" });
  await page.locator(node("step1")).waitFor();
  rmSync(file.folder, { recursive: true });
  await expect(flows).toContainText("is gone");
  file.save(text);
  await expect(flows.getByRole("button", { name: /^mine/ })).toBeVisible();

  await button(page, "Run").click();
  const submit = page.getByRole("dialog").getByRole("button", { name: "Run" });
  await page.getByLabel("$word").fill("3");
  await page.getByLabel("Type of ids").selectOption("JSON");
  await page.getByLabel("$ids").fill("[1, 2");
  await expect(submit).toBeDisabled();
  await page.getByLabel("$ids").fill("[1, 2]");
  await submit.click();
  await expect(outcome(page)).toContainText("Passed");
});

test("an expectation or a capture waits for Enter or a run, and goes with Esc or its step", async ({
  app,
  page,
  sandbox,
}) => {
  await app.open();
  const file = await openFlow(page, sandbox, flowOf(jq("1 + 1"), jq("40 + 2")));
  const capture = field(page, "Add a capture");
  await page.locator(node("step1")).click();
  await capture.fill(".json.half");
  await page.keyboard.press("Escape");
  await expect(capture).toHaveValue("");
  await field(page, "Add an expectation").fill(".json == 2");
  await page.locator(node("step2")).click();
  await expect(refusals(page)).toContainText("has not been added yet:.json == 2");

  await capture.fill(".json.half");
  await button(page, "Remove the step").click();
  await expect(page.getByText("The edit was discarded").first()).toBeVisible();
  expect(file.read()).toBe(flowOf(jq("1 + 1")));
  await run(page);
  await expect(outcome(page)).toContainText("Passed");
  expect(file.read()).toContain(".json == 2");
});

test("refused text from an earlier visit waits for a click", async ({ app, page, sandbox }) => {
  await app.open();
  const text = flowOf(jq("now"));
  const file = await openFlow(page, sandbox, text);
  await page.locator(node("step1")).click();
  await field(page, "filter").fill(`\${{ $cat }}`);
  await field(page, "filter").blur();
  await expect(refusals(page)).toContainText("unknown variable $cat");
  await button(page, "Close mine").last().click();

  const changed = `vars: { cat: "7" }\n${text}${jq("now")}`;
  await openFlow(page, sandbox, changed);
  // Edits are made in turn, so any that reopening made is in the file before this one.
  await page.locator(node("step2")).click();
  await button(page, "Remove the step").click();
  await expect(page.locator(node("step2"))).toBeHidden();
  expect(file.read()).not.toContain("$cat");
  await button(page, "Try again").click();
  await expect.poll(file.read).toContain("$cat");

  // So does text that was being typed when the program ended, and it stays with its step.
  const stored = () =>
    page.evaluate(`go.bridge.API.Unwritten(${JSON.stringify(join(file.folder, "mine.flow.yaml"))})`);
  await page.locator(node("step1")).click();
  await field(page, "Add an expectation").fill(".json == 7");
  await expect.poll(stored).toMatchObject([{ text: ".json == 7" }]);
  await app.quit();
  const shifted = file.read().replace("steps:\n", `steps:\n${jq("first")}`);
  file.save(shifted);
  await app.open();
  await expect(refusals(page)).toContainText(/The expectation typed for step2.*\.json == 7/);
  expect(file.read()).toBe(shifted);
  await button(page, "Try again").click();
  await expect.poll(file.read).toMatch(/\$cat.*\.json == 7/s);
  await expect.poll(stored).toEqual([]);
});

test("running the folder does not write what was left in a closed flow", async ({ app, page, sandbox }) => {
  await app.open();
  const text = flowOf(jq("1 + 1"));
  const file = await openFlow(page, sandbox, text);
  await page.locator(node("step1")).click();
  await field(page, "Add an expectation").fill(".json == 2");
  await page.keyboard.press("Escape");
  await page.getByRole("button", { name: "Undo", disabled: false }).click();
  await expect(field(page, "Add an expectation")).toHaveValue(".json == 2");
  await button(page, "Close mine").last().click();

  await page.getByRole("region", { name: "Flows" }).getByRole("button", { name: /^Run/ }).click();
  await expect(page.getByText("an edit was left unwritten").first()).toBeVisible();
  expect(file.read()).toBe(text);
  await button(page, "Show").click();
  await expect(field(page, "Add an expectation")).toHaveValue(".json == 2");
});

test("removals that outrun the file each take their own row or step", async ({ app, page, sandbox }) => {
  await app.open();
  const checked = `${jq("first")}    expect: [.json == 1, .json == 2, .json == 3]\n`;
  const file = await openFlow(page, sandbox, flowOf(checked, jq("second")));
  const clickAtOnce = (...labels: string[]) =>
    page.evaluate((labels) => {
      for (const label of labels) document.querySelector<HTMLElement>(`[aria-label="${label}"]`)?.click();
    }, labels);
  await page.locator(node("step1")).click();
  await button(page, "Remove .json == 1").waitFor();
  await clickAtOnce("Remove .json == 1", "Remove .json == 2");
  await expect.poll(file.read).toContain("[.json == 3]");
  await clickAtOnce("Move later", "Remove the step");
  await expect.poll(file.read).toBe(flowOf(jq("second")));
});

test("a step that timed out offers to restart the flow's own server", async ({ app, page, sandbox }) => {
  const [command, ...args] = commands.moody;
  const servers = `servers: ${JSON.stringify({ moody: { command, args } })}\n`;
  await app.open();
  await openFlow(page, sandbox, servers + flowOf("  - { tool: block, timeout: 300ms }\n"));
  await button(page, "Run").click();
  await button(page, "Trust and continue").click();
  await button(page, "Restart the server").waitFor();
  // It could only run the steps before it again too.
  await expect(button(page, "Retry")).toHaveCount(0);
  await button(page, "Restart the server").click();
  await expect(page.getByText("Restarted moody (mine.flow.yaml)", { exact: true })).toBeVisible();
});

test("a folder's flows share a variable only if they call the same servers", async ({
  app,
  page,
  sandbox,
}) => {
  const wanting = (step: string, pin: string) =>
    `vars: { pin: null }\n${flowOf(step)}    expect: ['$pin == "${pin}"']\n`;
  const search = "  - server: demo\n    tool: search_products\n";
  const flows = {
    a: wanting(jq("now"), "local"),
    b: wanting(jq("now"), "local"),
    c: wanting(search, "shop"),
  };
  await app.open();
  await page.evaluate(choosing(flowFolder(sandbox, flows)));
  await button(page, "Run all flows").click();
  await page.getByLabel("$pin for a, b").fill("local");
  await page.getByLabel("$pin for c").fill("shop");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("region", { name: "Flows" }).getByRole("status")).toHaveText("3 passed");
});

test("a flow outside the chosen folder is read again on return to the window", async ({
  app,
  page,
  sandbox,
}) => {
  await app.open();
  const file = await openFlow(page, sandbox, flowOf(jq("1 + 1")));
  const other = join(sandbox.dir, "other");
  mkdirSync(other);
  await page.evaluate(choosing(other));
  await expect(page.getByText("This folder has no flows yet.")).toBeVisible();
  await button(page, "Run").click();
  await expect(outcome(page)).toContainText("Passed");
  file.save(flowOf(jq("2 + 2")));
  await page.evaluate(() => window.dispatchEvent(new Event("focus")));
  await expect(outcome(page)).toHaveText("Outdated");
});

test("typed text can still be read when its file is gone", async ({ app, page, sandbox }) => {
  await app.open();
  const file = await openFlow(page, sandbox, flowOf(jq("1 + 1")));
  await page.locator(node("step1")).click();
  await field(page, "Add an expectation").fill(".json == 2");
  rmSync(join(file.folder, "mine.flow.yaml"));
  await expect(refusals(page)).toContainText(".json == 2");
});
