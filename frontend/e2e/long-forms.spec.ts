import { odd } from "./bench/features-steps";
import { expect, test } from "./support/fixtures";
import { connect, openTool, requestPane, responsePane, run } from "./support/steps";

test("a long form draws its fields as Tab or scrolling nears them, and keeps what was typed", async ({
  app,
  page,
  sandbox,
}) => {
  await sandbox.addServer("odd", odd());
  await app.open();
  await connect(page, "odd");
  await openTool(page, "form_300");
  const request = requestPane(page);
  const field = (index: number) => request.getByRole("textbox", { name: new RegExp(`^field_${index}\\b`) });
  await field(0).fill("first");
  await expect(field(40)).toHaveCount(0);

  await expect(async () => {
    await page.keyboard.press("Tab");
    expect(await field(40).and(page.locator(":focus")).count()).toBe(1);
  }).toPass({ intervals: [20] });

  await field(40).hover();
  await page.mouse.wheel(0, 100_000);
  await field(295).fill("last");
  await run(page);
  await expect(responsePane(page)).toContainText(/"field_0": "first".*"field_295": "last"/);
});
