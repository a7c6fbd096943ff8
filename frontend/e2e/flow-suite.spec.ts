import type { Page } from "@playwright/test";
import { node, openFlow } from "./flows";
import { expect, test } from "./support/fixtures";
import { commands } from "./support/servers";

const button = (page: Page, name: string) => page.getByRole("button", { name, exact: true });
const field = (page: Page, name: string) => page.getByRole("textbox", { name, exact: true });
const outcome = (page: Page) => page.locator("main header").getByRole("status");
const refusals = (page: Page) => page.getByRole("region", { name: "Not in the file" });
const response = (page: Page) => page.getByRole("region", { name: "Response" }).first();
const run = (page: Page) => page.keyboard.press("ControlOrMeta+Enter");

test("control keys, answers and a template step are edited in the panel", async ({ app, page, sandbox }) => {
  await sandbox.addServer("demo", commands.demo);
  await app.open();
  const start =
    "version: 1\nsteps:\n  - server: demo # asks\n    tool: cancel_order\n    capture: { said: .text }\n";
  const file = await openFlow(page, sandbox, start);
  await page.locator(node("step1")).click();

  // What cannot be written stays typed, and a change to the same key in an editor is not overwritten.
  await field(page, "timeout").fill("5");
  await page.keyboard.press("Enter");
  await expect(refusals(page)).toContainText("needs a unit");
  await field(page, "timeout").fill("5s");
  file.save(`${start}    timeout: 9s\n`);
  await page.keyboard.press("Enter");
  await button(page, "Keep mine").click();
  await expect.poll(file.read).toBe(`${start}    timeout: 5s\n`);

  await field(page, "id").fill("cancel");
  await page.getByRole("checkbox", { name: /always/ }).check();
  await expect(page.locator(node("cancel"))).toContainText("always");
  await button(page, "Add an answer").click();
  const answers = page.getByRole("region", { name: "Answers" });
  await answers.getByRole("button", { name: /^Add key/ }).click();
  await answers.getByRole("textbox", { name: /^Key of/ }).fill("password");
  await field(page, "password").fill("typed-secret");
  await field(page, "When").fill(".message != null");
  await expect.poll(file.read).toMatch(/password: "?\$\{\{ \$password \}\}/);
  expect(file.read()).not.toContain("typed-secret");
  await expect(field(page, "password")).toHaveValue(/\$password/);
  await page.getByRole("combobox", { name: "Action" }).selectOption("Decline");
  await run(page);
  await expect(outcome(page)).toContainText("Passed");
  expect(file.read()).toContain("when: .message != null\n");
  expect(file.read()).toContain("decline: true\n");
  expect(file.read()).not.toContain("password");
  expect(file.read()).toContain("server: demo # asks\n");

  await page.keyboard.press("ControlOrMeta+i");
  await page.getByRole("dialog").getByRole("combobox").fill("products/{sku}");
  await page.getByRole("option", { name: /^Product/ }).click();
  await expect(field(page, "URI")).toHaveValue("shop://products/{sku}");
  await field(page, "URI").fill("shop://products/{code}");
  await page.keyboard.press("Enter");
  await field(page, "code").fill("TEA-101");
  await field(page, "if").fill('$said != ""');
  await run(page);
  await expect(page.locator(`${node("products")} [data-run]`)).toHaveAttribute("data-run", "passed");

  const whole = file.read();
  await page.locator(node("cancel")).click();
  await button(page, "Remove the step").click();
  await expect(page.getByText("step “products” uses $said").first()).toBeVisible();
  await button(page, "$said").click();
  await field(page, "New name of $said").fill("heard");
  await page.keyboard.press("Enter");
  await expect(refusals(page)).toContainText("step “products” uses $said");
  expect(file.read()).toBe(whole);
});

test("every case has its result, and opens its call", async ({ app, page, sandbox }) => {
  await sandbox.addServer("demo", commands.demo);
  await app.open();
  const rows = Array.from({ length: 200 }, (_, n) => `      - { id: n${n}, args: { n: ${n} } }\n`).join("");
  const text = `version: 1\nsteps:\n  - server: demo\n    tool: echo_arguments\n    expect: [.json.n != 150]\n    cases:\n${rows}`;
  const file = await openFlow(page, sandbox, text);
  const cases = page.getByRole("listbox", { name: "Cases" }).getByRole("option");
  await page.locator(node("step1")).click();
  await expect(response(page)).toContainText("Not run yet");
  await run(page);
  await expect(response(page)).toContainText("199 passed · 1 failed");
  expect(await cases.count()).toBeLessThan(50);

  await cases.filter({ hasText: "n150" }).click();
  await expect(response(page).getByRole("alert")).toContainText(/expected: anything but 150\s*got: 150/);
  await button(page, "Next case").click();
  await expect(response(page).getByRole("alert")).toHaveCount(0);
  await expect(response(page)).toContainText('"n": 151');
  await button(page, "Cases").click();
  await page.keyboard.press("Home");
  await page.keyboard.press("Enter");
  await expect(response(page).getByRole("heading").first()).toHaveText("n0");
  await button(page, "Cases").click();

  // An edit of the step keeps its rows, and a row that is edited loses its result.
  await field(page, "timeout").fill("5s");
  await page.keyboard.press("Enter");
  await expect.poll(file.read).toBe(text.replace("    expect", "    timeout: 5s\n    expect"));
  file.save(text.replace("n: 150 }", "n: 0 }"));
  await expect(response(page)).not.toContainText("1 failed");

  // A value of a row's result is expected of that row alone.
  await cases.filter({ hasText: /^Passedn1n/ }).click();
  await button(page, "Expect or capture line 2").click();
  await page.getByRole("menuitem", { name: /^Equals/ }).click();
  await expect.poll(file.read).toContain("{ id: n1, args: { n: 1 }, expect: [.json.n == 1] }");
});
