import { choose, echo, frameOf } from "./shell";
import { expect, test } from "./support/fixtures";
import { commands } from "./support/servers";

test("the filter and the arrows reach one tool of 5,000", async ({ app, page, sandbox }) => {
  const { button, filter, row, tabs } = frameOf(page);
  await sandbox.addServer("load", commands.load(5000));
  await app.open();
  await row("load").click();
  await button("Connect").click();
  await expect(row("Tools")).toContainText("5,003");
  expect(await page.getByRole("treeitem").count()).toBeLessThan(60);

  await page.keyboard.press("Control+p");
  await page.keyboard.type("_0499");
  await expect(row("Tools")).toHaveText("Tools10");
  for (const key of ["ArrowDown", "ArrowDown", "Enter"]) await page.keyboard.press(key);
  await expect(tabs).toContainText("Tool 04991");

  await filter.press("Escape");
  await expect(row("tool_04989")).toBeVisible();
  await expect(row("tool_04991")).toBeInViewport();
  for (const key of ["Home", "ArrowLeft"]) await page.getByRole("tree").press(key);
  await expect(page.getByRole("treeitem")).toHaveCount(1);
});

test("the palette finds tools and actions, recents first", async ({ app, page }) => {
  const { button, row, tabs } = frameOf(page);
  await app.open();
  await button("Try the demo server").click();
  await expect(row("track_parcel")).toBeVisible();
  await choose(page, "trkprcl");
  await choose(page, "sales chart");
  await expect(tabs.locator("[aria-current]")).toHaveText("Chart the sales");

  await page.keyboard.press("Control+k");
  await expect(page.getByRole("dialog").getByRole("option").first()).toContainText("Track a parcel");
  await page.keyboard.press("Escape");
  await choose(page, "theme dark");
  await expect(page.locator("html")).toHaveCSS("color-scheme", "dark");
});

test("the keyboard alone opens a tool, runs it, and goes round the panes", async ({ app, page }) => {
  const { button, history, request, response, row } = frameOf(page);
  await app.open();
  await button("Try the demo server").press("Enter");
  await expect(row("search_products")).toBeVisible();
  await page.keyboard.press("Control+k");
  await page.keyboard.type("search_products\n");
  await expect(request.locator(":focus")).toHaveCount(1);
  await page.keyboard.type("tea\n");
  await expect(response.getByRole("status").first()).toContainText("OK");
  for (const pane of [response, history, page.getByRole("complementary", { name: "Sidebar" }), request]) {
    await page.keyboard.press("F6");
    await expect(pane.locator(":focus")).toHaveCount(1);
  }
  await page.keyboard.press("Shift+F6");
  await expect(page.getByRole("tree")).toBeFocused();
});

test("a question in a tab that was closed raises a badge that leads to it", async ({ app, page }) => {
  const { button, request, response, row } = frameOf(page);
  await app.open();
  await button("Try the demo server").click();
  await row("draft_description").click();
  await button("Run").click();
  await expect(response).toContainText("Write one warm sentence");
  await button("Close Draft a description").click();
  await expect(request).toBeHidden();

  await button("1 question waiting").click();
  await response.getByRole("button", { name: "Decline" }).click();
  await expect(button("1 question waiting")).toBeHidden();
});

test("a narrow window stacks the request on the response, and loses nothing", async ({
  app,
  page,
  sandbox,
}) => {
  const { button, request, response, row } = frameOf(page);
  await sandbox.addServer("load", commands.load());
  await app.open();
  await row("load").click();
  await button("Connect").click();
  await row("echo").click();
  await echo(page, "narrow");
  const stacked = async () => (await request.boundingBox())?.x === (await response.boundingBox())?.x;
  expect(await stacked()).toBe(false);
  await page.setViewportSize({ width: 1000, height: 700 });
  await expect.poll(stacked).toBe(true);
  await expect(request.getByRole("textbox")).toHaveValue("narrow");
});

test("a link goes to the backend, and the window stays where it is", async ({ app, page }) => {
  await app.open();
  await expect(frameOf(page).button("Try the demo server")).toBeVisible();
  const here = page.url();
  // The backend opens only web links, so this one starts no browser.
  await page.evaluate(`{
    const link = Object.assign(document.createElement("a"), { href: "about:blank" });
    document.body.appendChild(link).click();
  }`);
  await expect(page.getByRole("region", { name: "Notifications" })).toContainText("http");
  expect(page.url()).toBe(here);
});

test("a crash in the history stays in the history", async ({ app, page }) => {
  const { button, calls, history, response, row } = frameOf(page);
  await app.open();
  await button("Try the demo server").click();
  await row("search_products").click();
  await page.evaluate(`{
    window.soundHistory = go.bridge.API.History;
    go.bridge.API.History = async () => [{ id: 1, startedAt: 1, outcome: "ok", name: {} }];
  }`);
  await button("Run").click();
  await expect(history.getByRole("alert")).toContainText("could not draw the history");
  await expect(response.getByRole("status").first()).toContainText("OK");

  await page.evaluate("{ go.bridge.API.History = soundHistory; }");
  await button("Reload pane").click();
  await expect(calls).toHaveText([/search_products/]);
});
