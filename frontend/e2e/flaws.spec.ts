// What the window says of a call whose server broke the protocol, or logged why it failed.
import { join } from "node:path";
import { frameOf } from "./shell";
import { expect, test } from "./support/fixtures";
import { paths } from "./support/paths";
import { connect, openTool, run } from "./support/steps";

test("an invalid reply never reads as OK, and a failure has its stderr beside it", async ({
  app,
  page,
  sandbox,
}) => {
  const { calls, response } = frameOf(page);
  await sandbox.addServer("flawed", [process.execPath, join(paths.frontend, "e2e/servers/flawed.mjs")]);
  await app.open();
  await connect(page, "flawed");
  const outcome = response.getByRole("status").first();
  const mistakes = response.getByRole("note", { name: "Protocol mistakes" });
  const stderr = response.getByRole("region", { name: "Server's stderr" });
  const call = async (tool: string) => {
    await openTool(page, tool);
    await run(page);
  };

  await call("greet");
  await expect(outcome).toContainText("Invalid");
  await expect(mistakes).toContainText("result.content: expected an array, got a string");
  await expect(response).toContainText("hello");

  await call("large");
  await expect(mistakes).toContainText("result.content[1]");
  await expect(calls.getByRole("img", { name: "Invalid" })).toHaveCount(2);

  await call("find_order");
  await expect(stderr).toContainText("KeyError: 'A-17'");

  await call("sound");
  await expect(outcome).toContainText("OK");
  await expect(mistakes).toBeHidden();
  await expect(stderr).toBeHidden();
});
