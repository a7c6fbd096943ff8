import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { choosing, flowFolder, node, openFlow } from "./flows";
import { openWithModel } from "./model";
import { expect, test } from "./support/fixtures";
import { commands } from "./support/servers";
import { requestPane } from "./support/steps";

const green = `version: 1
steps:
  - id: green
    server: demo
    ask: call search_products {"query":"sencha"}
    trials: 2
    expect:
      - .calls[0].tool == "search_products"
`;

test("an eval is recorded, replayed, found stale and compared; a model is asked only when chosen", async ({
  app,
  page,
  sandbox,
}) => {
  await sandbox.addServer("demo", commands.demo);
  const { button, dialog } = await openWithModel(app, page, sandbox);
  const file = await openFlow(page, sandbox, green);
  const turns = join(file.folder, "mine.turns.yaml");
  const state = page.locator("main header").getByRole("status");
  const result = page.getByRole("region", { name: "Response" });
  const item = (name: RegExp) => page.getByRole("menuitem", { name }).click();
  const askModel = async () => {
    await button("Answered by: recorded turns").click();
    await item(/^Ask tiny/);
    await button("Run").click();
  };

  await button("Run").click();
  await expect(result).toContainText("No turns are recorded");
  await askModel();
  await expect(result).toContainText(
    /100% · 2 of 2 held · interval 34–100% · 4,936 tokens · 2 calls.*answered by tiny/,
  );
  expect(existsSync(turns)).toBe(false);
  await button("Run").click();
  await expect(result).toContainText("No turns are recorded");
  await result.getByRole("button", { name: "Record" }).click();
  await item(/^Missing and stale/);
  await expect(state).toContainText("Passed");

  await button("Expect this query").first().click();
  await expect.poll(file.read).toContain('.calls[0].args.query == "sencha"');
  await button("Run").click();
  await expect(result).toContainText("recorded turns of tiny");
  await expect(state).toContainText("Passed");

  // As if they had been recorded with another description, which has another digest.
  const recorded = readFileSync(turns, "utf8")
    .replace(/(name: search_products\s+description: \W*)/, "$1Once. ")
    .replace(/\b[0-9a-f]{12}\b/g, "abcdefabcdef");
  writeFileSync(turns, recorded);
  await expect(state).toContainText("Outdated");
  await button("Run").click();
  await expect(result.getByRole("alert")).toContainText(
    /stale.*Record again.*description of search_products.*Once/s,
  );

  await page.getByRole("textbox", { name: "Prompt", exact: true }).fill("call track_parcel {}");
  await askModel();
  await expect(result).toContainText(/Trial 1 failed.*track_parcel/s);
  await button("Report").click();
  await expect(dialog).toContainText(/1 worse.*green2 of 2 → 0 of 1 held.*description of search_products/s);
  await expect(dialog.getByRole("row")).toHaveText(["ExpectedTook itTook track_parcel", "search_products01"]);
  await page.keyboard.press("Escape");
  expect(readFileSync(turns, "utf8")).toBe(recorded);

  const before = file.read();
  await button("Draft cases").first().click();
  await button("Draft").click();
  await expect(page.locator(node("drafted"))).toContainText("model-written");
  expect(file.read()).not.toContain("id: search_products");
  await page.getByRole("textbox", { name: "Prompt of track_parcel" }).fill("Where is my parcel?");
  await page.keyboard.press("Enter");
  await expect.poll(file.read).toContain("ask: Where is my parcel?");
  await page.locator("main header").getByRole("button", { name: /^Undo/ }).click();
  await expect.poll(file.read).not.toContain("Where is my parcel?");
  await page.locator("main header").getByRole("button", { name: /^Undo/ }).click();
  await expect.poll(file.read).toBe(before);

  // An editor breaks the file while the model writes.
  await page.exposeFunction("breakFile", () => file.save(`${before}  - [oops\n`));
  await page.evaluate(`{
    const draft = go.bridge.API.DraftCases;
    go.bridge.API.DraftCases = (...args) => draft(...args).finally(breakFile);
  }`);
  await button("Draft cases").first().click();
  await button("Draft").click();
  const unwritten = page.getByRole("region", { name: "Not in the file" });
  await expect(unwritten).toContainText(
    /cases that a model wrote.*mend the file first: mine.flow.yaml:\d+: /,
  );
  file.save(before);
  await expect(page.locator(node("drafted"))).toContainText("model-written");
  await expect(unwritten).toBeHidden();
  expect(file.read().match(/id: drafted/g)).toHaveLength(1);
});

test("a chat's prompt becomes an eval, to which a click on a call adds an expectation", async ({
  app,
  page,
  sandbox,
}) => {
  await sandbox.addServer("demo", commands.demo);
  const { button, dialog, ask, last } = await openWithModel(app, page, sandbox);
  const folder = flowFolder(sandbox);
  await page.evaluate(choosing(folder));
  await expect(button("Tools: demo")).toBeVisible();
  await ask("Hello");
  await expect(last).toContainText("You said");
  // biome-ignore lint/suspicious/noTemplateCurlyInString: a flow has to escape this
  await ask('twice search_products {"query":"sencha","note":"${{ 1 }}"}');
  await expect(last).toContainText("The tool said");
  await button("Save as eval").click();
  await page.getByRole("menuitem", { name: /^Prompt 2/ }).click();
  await expect(dialog).toContainText(
    /expects search_products first.*will not see the chat's earlier messages/s,
  );
  await dialog.getByLabel("Name").fill("chat");
  await button("Save").click();
  await expect(dialog).toBeHidden();

  await last.locator("[data-unfolds]", { hasText: "search_products" }).last().click();
  await button("Expect this query").click();
  const text = () => readFileSync(join(folder, "chat.flow.yaml"), "utf8");
  await expect
    .poll(text)
    .toMatch(/calls\[0\].args.query == "sencha".*calls\[1\].tool.*calls\[1\].args.query == "sencha"/s);
  expect(text()).not.toContain("allow");

  await page.getByRole("region", { name: "Flows" }).getByRole("button", { name: /^chat/ }).click();
  await button("Record").click();
  await page.getByRole("menuitem", { name: /^All cases/ }).click();
  await page.locator(node("ask_search_products")).getByText("1 of 1 held").click();
  await page.getByRole("list", { name: "Trials" }).getByRole("button", { name: "Open" }).first().click();
  await expect(requestPane(page).getByRole("textbox", { name: "query" })).toHaveValue("sencha");
});
