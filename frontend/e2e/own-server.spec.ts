// A flow's own server, after its definition has been edited.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { openFlow } from "./flows";
import { frameOf } from "./shell";
import { expect, test } from "./support/fixtures";
import { paths } from "./support/paths";
import { run } from "./support/steps";

test("a followed call does not go to what its flow defines later", async ({ app, page, sandbox }) => {
  const { button, calls, response, tabs } = frameOf(page);
  const script = join(sandbox.dir, "project", "server.mjs");
  const library = pathToFileURL(join(paths.frontend, "e2e/servers/stdio.mjs"));
  mkdirSync(join(sandbox.dir, "project"));
  writeFileSync(
    script,
    `import { serve, text } from "${library}";
serve("own", { where: { run: () => ({ content: [text("in " + process.argv[2])] }) } });`,
  );
  const flowIn = (region: string) =>
    `version: 1\nservers:\n  own: ${JSON.stringify({ command: process.execPath, args: [script, region] })}\nsteps:\n  - tool: where\n`;
  await app.open();
  const flow = await openFlow(page, sandbox, flowIn("east"));
  await button("Run").click();
  await button("Trust and continue").click();
  await expect(page.locator("main header").getByRole("status")).toContainText("Passed");

  await calls.first().click();
  await expect(response).toContainText("in east");
  await run(page);
  await expect(calls).toHaveCount(2);
  const follow = page.getByRole("button", { name: /^Follow/ });
  await follow.click();
  await expect(follow).toHaveAttribute("aria-pressed", "true");

  flow.save(flowIn("west"));
  await page.getByRole("region", { name: "Flows" }).getByRole("button", { name: /^mine/ }).click();
  await button("Run").click();
  await button("Trust and continue").click();
  await expect(calls).toHaveCount(3);
  await tabs.getByRole("button", { name: "where", exact: true }).click();
  await expect(response).toContainText("in east");
  await expect(follow).toHaveAttribute("aria-pressed", "false");
});
