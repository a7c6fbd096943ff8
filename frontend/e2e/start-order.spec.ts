import { echo, frameOf } from "./shell";
import { expect, test } from "./support/fixtures";
import { commands } from "./support/servers";
import { connect, openTool, run } from "./support/steps";

// Holds the first start on its way to Go, as a locked database would, until `release()`.
const holdFirstStart = `{
  const api = go.bridge.API;
  const gates = [new Promise((resolve) => { window.release = resolve; })];
  const start = async (request) => { await gates.pop(); return api.StartCall(request); };
  go.bridge.API = new Proxy({}, { get: (_, name) => (name === "StartCall" ? start : api[name]) });
  undefined;
}`;

test("a start that waits holds up its own server's calls, and no other's", async ({ app, page, sandbox }) => {
  const { calls, history } = frameOf(page);
  await sandbox.addServer("moody", commands.moody);
  await sandbox.addServer("load", commands.load());
  await app.open();
  await connect(page, "load");
  await connect(page, "moody");
  await page.evaluate(holdFirstStart);
  await openTool(page, "code");
  await run(page);
  await openTool(page, "pid");
  await run(page);

  await openTool(page, "echo");
  await echo(page, "meanwhile");
  await history.getByText("All", { exact: true }).click();
  await expect(calls).toHaveCount(1);
  await page.evaluate("release()");
  await expect(calls).toContainText([/pid/, /code/, /echo/]);
});
