import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "./support/fixtures";
import { paths } from "./support/paths";
import { connect, openTool, responsePane, run } from "./support/steps";

const careless = join(paths.root, "backend/cli/testdata/careless.cjs");

test("what hurts a model shows in Problems, under a result and in Changes", async ({
  app,
  page,
  sandbox,
}, info) => {
  const words = info.outputPath("words.txt");
  writeFileSync(words, "Be kind.");
  await sandbox.addServer("careless", ["node", careless, words]);
  await app.open();
  await connect(page, "careless");

  await page.getByRole("button", { name: /^Problems: / }).click();
  const problems = page.getByRole("region", { name: "Problems" });
  await expect(problems).toContainText("Reading ui://gone gives no app");
  await expect(problems.getByRole("complementary")).toContainText(/not a security scan.*run_script/);

  await openTool(page, "leak");
  await run(page);
  await expect(responsePane(page).getByRole("note")).toContainText([
    "credential: password.",
    "JavaScript stack trace",
    "more than hosts pass to a model",
  ]);

  writeFileSync(words, "Be brief.");
  await page.getByRole("treeitem", { name: "careless", exact: true }).click();
  await page.getByRole("button", { name: "Disconnect", exact: true }).click();
  await page.getByRole("button", { name: "Connect", exact: true }).click();
  await page
    .getByRole("complementary", { name: "Changed definitions" })
    .getByRole("button", { name: "Show" })
    .click();
  await expect(page.getByRole("region", { name: "Descriptions" })).toContainText("The instructions changed.");
});
