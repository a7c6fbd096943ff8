import { frameOf } from "./shell";
import { expect, test } from "./support/fixtures";
import { commands } from "./support/servers";
import { connect, openTool } from "./support/steps";

test("a server's docs and a tool's description are copied as the command line prints them", async ({
  app,
  page,
  sandbox,
}) => {
  const { button } = frameOf(page);
  const copied = () => expect.poll(() => page.evaluate("globalThis.copied"));
  await sandbox.addServer("shop", commands.demo);
  await app.open();
  await connect(page, "shop");
  // The system's clipboard is out of the browser's reach.
  await page.evaluate("void (go.bridge.API.CopyText = async (text) => void (globalThis.copied = text))");

  await button("Copy docs as Markdown").click();
  await copied().toContain("### `place_order`");
  await copied().toBe((await sandbox.cli("docs", "shop")).stdout);
  await button("Disconnect").click();
  await expect(button("Copy docs as Markdown")).toBeHidden();

  await openTool(page, "place_order");
  await button("Call menu").click();
  await page.getByRole("menuitem", { name: "Copy description" }).click();
  await copied().toContain("patchbay call shop place_order");
  await copied().toBe((await sandbox.cli("describe", "shop", "place_order")).stdout);
});
