import { button, openEntry } from "./protocol";
import { expect, test } from "./support/fixtures";
import { commandLine, commands } from "./support/servers";
import { Workbench } from "./workbench";

const document = "demo://resource/static/document/architecture.md";
const template = "demo://resource/dynamic/text/{resourceId}";

test.beforeEach(async ({ app, page }) => {
  await app.open();
  await new Workbench(page).addServer(commandLine(commands.everything));
});

test("a resource and a template are read, and come back from the history", async ({ page }) => {
  const bench = new Workbench(page);
  await openEntry(page, document);
  await button(page, "Read").click();
  await expect(bench.response.getByRole("heading", { name: /Architecture/ })).toBeVisible();

  await openEntry(page, template);
  await bench.form.field("resourceId").fill("a b");
  await expect(bench.form.field("URI")).toHaveText("demo://resource/dynamic/text/a%20b");
  await bench.form.field("resourceId").fill("7");
  await page.keyboard.press("Enter");
  await expect(bench.response).toContainText("Resource 7:");

  await bench.form.field("resourceId").fill("8");
  await page.keyboard.press("ControlOrMeta+w");
  await page
    .getByRole("list", { name: "Calls" })
    .getByRole("button", { name: /resourceId/ })
    .click();
  await expect(bench.form.field("resourceId")).toHaveValue("7");
  await expect(bench.response).toContainText("Resource 7:");
});

test("a subscribed resource is read again when the server says that it changed", async ({ page }) => {
  const bench = new Workbench(page);
  const reads = page.getByRole("list", { name: "Calls" }).getByRole("img", { name: "resources/read" });
  await openEntry(page, document);
  await button(page, "Subscribe").click();
  await expect(bench.form.root).toContainText("Live · 0 updates");
  await expect(reads).toHaveCount(1);

  await bench.openTool("toggle-subscriber-updates");
  await bench.run();
  await expect(bench.response).toContainText("Started");
  await openEntry(page, document);
  await expect(bench.form.root).toContainText(/Live · [1-9]/);
  await expect.poll(() => reads.count(), { timeout: 20_000 }).toBeGreaterThanOrEqual(3);
  await button(page, "Unsubscribe").click();
  await expect(button(page, "Subscribe")).toBeVisible();
});

test("a prompt's suggestions follow its earlier argument, and its turn shows who speaks", async ({
  page,
}) => {
  const bench = new Workbench(page);
  const options = page.getByRole("listbox", { name: "Suggestions" }).getByRole("option");
  await expect(page.getByRole("treeitem", { name: "echo", exact: true })).toBeVisible();
  await page.keyboard.press("ControlOrMeta+k");
  await page.getByRole("combobox").fill("team management");
  await page.getByRole("option", { name: /Team Management/ }).click();

  await bench.form.type("department", "S");
  await expect(options).toHaveText(["Sales", "Support"]);
  await options.first().click();
  await bench.form.field("name").click();
  await expect(options).toHaveText(["David", "Eve", "Frank"]);
  for (const key of ["ArrowDown", "ArrowDown"]) await page.keyboard.press(key);
  await page.keyboard.press("Enter");
  await expect(bench.form.field("name")).toHaveValue("Eve");
  await page.keyboard.press("Enter");
  await expect(bench.response.getByRole("article")).toContainText(
    /^user.*promote Eve to the head of the Sales team/,
  );
});

test("a link to a resource that is not listed reads it from its server", async ({ page }) => {
  const bench = new Workbench(page);
  await bench.openTool("get-resource-links");
  await bench.run();
  await bench.response.getByRole("link", { name: "demo://resource/dynamic/text/2" }).click();
  await expect(bench.response).toContainText("Resource 2: This is a plaintext resource");
  await expect(bench.form.field("URI")).toHaveText("demo://resource/dynamic/text/2");
});
