import { fileURLToPath } from "node:url";
import { expect, test } from "./support/fixtures";
import { commands } from "./support/servers";
import { connect } from "./support/steps";

const faulty = fileURLToPath(new URL("../../backend/cli/testdata/faulty.cjs", import.meta.url));

test("the status bar counts problems, and their tab leads to each", async ({ app, page, sandbox }) => {
  await sandbox.addServer("faulty", ["node", faulty, "noise", "unserved", "mute"]);
  await app.open();
  await connect(page, "faulty");
  await page.getByRole("button", { name: "Problems: 2 errors, 1 warning" }).click();

  // Opening the tab asks for the capabilities that no list shows.
  const problems = page.getByRole("region", { name: "Problems" });
  await expect(problems.getByText("The server declares completions, but")).toBeVisible();
  await expect(page.getByRole("button", { name: "Problems: 6 errors, 1 warning" })).toBeVisible();

  await problems.getByRole("button", { name: "Try revisions" }).click();
  await expect(problems.getByRole("listitem", { name: "2025-06-18: Spoken" })).toBeVisible();
  await expect(problems.getByRole("listitem", { name: "2024-11-05: Not spoken" })).toBeVisible();

  await problems.getByRole("button", { name: "greet The tool has no description." }).click();
  await expect(page.getByRole("region", { name: "Request" })).toBeVisible();

  await page.keyboard.press("ControlOrMeta+Shift+M");
  await problems.getByRole("button", { name: "stdout A line is not a message" }).click();
  await expect(page.getByRole("region", { name: "Frame", exact: true })).toContainText("Starting with");
});

test("a row shows its own fault, even where no name leads to it", async ({ app, page, sandbox }) => {
  const problems = page.getByRole("region", { name: "Problems" });
  const dialog = page.getByRole("dialog");
  const open = async (row: RegExp) => {
    await page.keyboard.press("Escape");
    await page.getByRole("button", { name: /^Problems: / }).click();
    await problems.getByRole("button", { name: row }).click();
  };
  await sandbox.addServer("moody", [...commands.moody, "sloppy"]);
  await app.open();
  await connect(page, "moody");

  await open(/^tool 1 It has no name/);
  await expect(dialog).toContainText('"Has no name"');
  await open(/^resource 1 /);
  await expect(dialog).toContainText('"homeless"');
  await open(/^twin It is listed 2 times/);
  await expect(dialog).toContainText(/The elder.*The younger/);
  await open(/^twin .* array with no items/);
  await expect(dialog).toContainText("The younger");
  await expect(dialog).not.toContainText("The elder");
  await open(/^instructions /);
  await expect(dialog).toContainText(/Be.+ kind\./);
  await open(/^single /);
  await expect(page.getByRole("region", { name: "Request" })).toContainText('"$ref": "#/$defs/gone"');
  await open(/lists 134 tools/);
  await expect(page.getByRole("region", { name: "Token cost" })).toBeVisible();
});
