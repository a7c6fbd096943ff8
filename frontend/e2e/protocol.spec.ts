import { button, openEntry, recordBrowser, serveModern } from "./protocol";
import { expect, test } from "./support/fixtures";
import { commandLine, commands } from "./support/servers";
import { NativeWindow } from "./support/window";
import { Workbench } from "./workbench";

test("a task shows its status, takes input while it runs, and can be cancelled", async ({ app, page }) => {
  const bench = new Workbench(page);
  await app.open();
  await bench.addServer(commandLine(commands.everything));
  await bench.openTool("simulate-research-query");
  await expect(page.getByRole("checkbox", { name: "Run as a task" })).toBeChecked();
  await bench.form.field("topic").fill("python");
  await bench.form.pick("ambiguous", "true");
  await bench.run();
  await expect(bench.outcome).toContainText("Task: input required", { timeout: 20_000 });
  await bench.question.pick("interpretation", "Python snake species");
  await bench.question.button("Accept").click();
  await expect(bench.response).toContainText("Research Report: python (snake)", { timeout: 20_000 });

  await bench.run();
  await expect(bench.outcome).toContainText("Task:");
  await bench.cancel();
  await expect(bench.outcome).toContainText("Cancelled");
});

test("a page opens only on a click, which is also the answer", async ({ app, page, sandbox }) => {
  const bench = new Workbench(page);
  const opened = recordBrowser(sandbox);
  const address = "https://pay.example/checkout?order=1";
  await app.open();
  await bench.addServer(commandLine(commands.everything));
  await bench.openTool("trigger-url-elicitation");
  await bench.form.field("url").fill(address);
  await bench.run();
  await expect(bench.question.root).toContainText(address);
  await expect(bench.question.root.locator("mark")).toHaveText("pay.example");
  await bench.question.root.press("ControlOrMeta+Enter");
  await bench.question.button("Decline").click();
  await expect(bench.response).toContainText("User declined");

  await bench.run();
  await bench.question.button("Open in browser").click();
  await expect(bench.response).toContainText("User completed");
  await expect.poll(opened).toEqual([address]);
});

test("a prompt keeps an optional argument above the required one that it narrows", async ({ app, page }) => {
  const bench = new Workbench(page);
  await app.open();
  await bench.addServer(commandLine(commands.demo));
  await openEntry(page, "recommend_product");
  await expect(bench.form.root.locator("label")).toHaveText(["category", "product*", "occasion"]);
});

test.describe("on a 2026 server", () => {
  let opened: () => string[];
  let bench: Workbench;
  test.beforeEach(async ({ app, page, sandbox }) => {
    opened = recordBrowser(sandbox);
    bench = new Workbench(page);
    await app.open();
    await bench.addServer(await serveModern(sandbox));
  });

  test("a visit ends with Continue or Cancel, and a doubtful address is called out", async () => {
    const address = "https://xn--pypal-4ve.example/login";
    await bench.openTool("sign_in");
    await bench.form.field("url").fill(address);
    await bench.run();
    await expect(bench.question.root.getByRole("alert")).toContainText("Punycode");
    await bench.question.button("Open in browser").click();
    await expect(bench.question.button("Open again")).toBeVisible();
    await bench.question.button("Continue").click();
    await expect(bench.response).toContainText(/"action":\s*"accept"/);

    await bench.form.field("url").fill("ftp://files.example/a");
    await bench.run();
    await expect(bench.question.button("Open in browser")).toBeDisabled();
    await bench.question.button("Cancel").click();
    await expect(bench.response).toContainText(/"action":\s*"cancel"/);
    await expect.poll(opened).toEqual([address]);
  });

  test("a sampling reply calls a tool that the server offers", async ({ page }) => {
    await bench.openTool("plan_trip");
    await bench.run();
    await expect(bench.question.root.getByRole("article", { name: "Call to weather" })).toContainText(
      "Paris",
    );
    await bench.question.button("Call a tool").click();
    await page.getByRole("menuitem", { name: "weather" }).click();
    await bench.question.field("city").fill("Oslo");
    await bench.question.button("Accept").click();
    await expect(bench.response).toContainText(/"stopReason":\s*"toolUse"/);
    await expect(bench.response).toContainText(/"city":\s*"Oslo"/);
  });

  test("_meta is sent, survives a restart and is refilled from the history", async ({ app, page }) => {
    const editor = page.getByRole("textbox", { name: "_meta as JSON" });
    const showMeta = () => page.getByRole("tab", { name: "_meta" }).click();
    await bench.openTool("show_meta");
    await showMeta();
    await editor.fill('{"trace": "first"}');
    await bench.run();
    await expect(bench.response).toContainText('"first"');
    await editor.fill('{"trace": "second"}');
    await expect
      .poll(() =>
        page.evaluate(
          "go.bridge.API.Servers().then(([{ name }]) => go.bridge.API.Draft(name, 'tool.meta', 'show_meta'))",
        ),
      )
      .toContain("second");

    await app.restart();
    await showMeta();
    await expect(editor).toContainText("second");
    await page.getByRole("list", { name: "Calls" }).getByRole("button").click();
    await expect(editor).toContainText("first");
  });

  test("the choice to run as a task goes with the call", async ({ page }) => {
    const asTask = page.getByRole("checkbox", { name: "Run as a task" });
    await bench.openTool("report");
    await asTask.check();
    await bench.run();
    await expect(bench.response).toContainText("done");
    await asTask.uncheck();
    await page.getByRole("list", { name: "Calls" }).getByRole("button").click();
    await expect(asTask).toBeChecked();
  });

  test("a web address in a result opens in the browser", async () => {
    await bench.openTool("links");
    await bench.run();
    await bench.response.getByRole("link").click();
    await expect.poll(opened).toEqual(["https://docs.example/start"]);
  });

  test("a rejected tool gives its reason, and only the composer calls it", async ({ page }) => {
    await bench.openTool("bad_header");
    await expect(page.getByRole("note")).toContainText("Not A Token");
    await expect(button(page, "Run")).toBeDisabled();
    await button(page, "Call it in the composer").click();
    await button(page, "Send").click();
    await expect(bench.response).toContainText("regardless");

    await page.keyboard.press("ControlOrMeta+w");
    await page.getByRole("list", { name: "Calls" }).getByRole("button").click();
    await expect(bench.form.root).toContainText('"name": "bad_header"');
  });
});

test("the production window keeps what was typed just before it closed", async ({ sandbox }) => {
  await sandbox.addServer("demo", commands.demo);
  let window = await NativeWindow.open(sandbox);
  await window.click('[role=treeitem][aria-label="demo"]');
  await window.click("header button", "Connect");
  await window.waitFor('[aria-label="recommend_product"]');
  // With the delayed save out of the way, only closing can store the tab and its draft.
  await window.evaluate("void dispatchEvent(new Event('blur')), void (setTimeout = () => 1)");
  await window.click('[aria-label="recommend_product"]');
  await window.click('[aria-label="occasion"]');
  await window.type("last words");
  await window.close();

  window = await NativeWindow.open(sandbox);
  await window.waitFor('[aria-label="occasion"]', "last words");
  expect(await window.waitFor("[aria-current=page]")).toMatch(/recommend/i);
});
