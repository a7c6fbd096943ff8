import { writeFileSync } from "node:fs";
import { join } from "node:path";
import AxeBuilder from "@axe-core/playwright";
import { expect, test } from "./support/fixtures";
import { paths } from "./support/paths";
import { commandLine, commands } from "./support/servers";
import { Workbench } from "./workbench";

test("a question takes each answer, keeps a half-written one, and goes with its call", async ({
  app,
  page,
}) => {
  const bench = new Workbench(page);
  await app.open();
  await bench.addServer(commandLine(commands.demo));
  await bench.openTool("cancel_order");
  for (const answer of ["Decline", "Cancel"]) {
    await bench.run();
    await bench.question.button(answer).click();
    await expect(bench.response).toContainText(`was kept (${answer.toLowerCase()})`);
  }

  await bench.run();
  await expect(bench.question.root).toBeFocused();
  await page.keyboard.press("ControlOrMeta+Enter");
  await expect(bench.response).toContainText("was cancelled: Ordered by mistake");

  await bench.run();
  await bench.question.field("reason").fill("Half a thought");
  await bench.openTool("place_order");
  await bench.openTool("cancel_order");
  await expect(bench.question.field("reason")).toHaveValue("Half a thought");
  await page.keyboard.press("Escape");
  await expect(bench.question.root.getByRole("alert")).toContainText("would lose what you entered");
  const audit = new AxeBuilder({ page })
    .include('[aria-label="Request"]')
    .include('[aria-label^="Question from"]');
  expect((await audit.analyze()).violations).toEqual([]);
  await bench.cancel();
  await expect(bench.question.root).toBeHidden();

  await bench.run();
  await bench.question.field("reason").fill("Another");
  await page.keyboard.press("Escape");
  await bench.question.button("Discard and cancel").click();
  await expect(bench.outcome).toContainText("Cancelled");

  await bench.run();
  await expect(bench.question.root).toBeFocused();
  await page.keyboard.press("Escape");
  await expect(bench.question.root).toBeHidden();
});

test("a question that the server withdraws disappears while its call runs on", async ({
  app,
  page,
  sandbox,
}) => {
  const bench = new Workbench(page);
  const signal = join(sandbox.dir, "withdraw");
  await app.open();
  await bench.addServer(
    commandLine([process.execPath, join(paths.frontend, "e2e/servers/withdraws.mjs"), signal]),
  );
  await bench.openTool("ask");
  await bench.run();
  await expect(bench.question.root).toContainText("Still there?");
  writeFileSync(signal, "");
  await expect(bench.question.root).toBeHidden();
  await expect(bench.outcome).toContainText("Running");
});
