import { expect, test } from "./support/fixtures";
import { paths } from "./support/paths";
import { connect } from "./support/steps";

test("a skill is verified file by file, and shown as its source", async ({ app, page, sandbox }) => {
  await sandbox.addServer("shop", [paths.cli, "demo"]);
  await app.open();
  await connect(page, "shop");
  await page.keyboard.press("ControlOrMeta+K");
  await page.getByRole("dialog").getByRole("combobox").fill("recommend-tea");
  await page.getByRole("option", { name: "Skill on shop" }).click();
  const standing = page
    .locator("header")
    .getByRole("status")
    .filter({ hasText: /verified/i });
  await expect(standing).toHaveText("Not verified yet");

  await page.getByRole("region", { name: "Files" }).getByRole("button", { name: "pairings.md" }).click();
  await expect(standing).toHaveText("1 of 2 verified");
  await expect(page.getByRole("region", { name: "Response" })).toContainText("# Pairings");

  await page.getByRole("button", { name: "Verify" }).click();
  await expect(standing).toHaveText("Verified");
  await expect(page.getByRole("region", { name: "Response" })).toContainText("name: recommend-tea");
});
