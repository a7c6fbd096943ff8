import { echo, frameOf } from "./shell";
import { expect, test } from "./support/fixtures";
import { commands } from "./support/servers";
import { connect, openTool } from "./support/steps";
import { serveBroken, unruly, wireOf } from "./wire";

test("the log has the start, stray output, stderr and the handshake, and filters them", async ({
  app,
  page,
  sandbox,
}) => {
  const { drawer, row, rows, control, search, log } = wireOf(page);
  await sandbox.addServer("banner", unruly("banner"));
  await app.open();
  await connect(page, "banner");
  await page.keyboard.press("Control+j");
  await expect(rows.first()).toContainText("unruly.mjs");
  await expect(row("Unruly 1.0 is listening")).toContainText("stray");
  await expect(row("warming the cache")).toContainText("stderr");
  await expect(row("result initialize")).toContainText(/#\d.*\d m?s/);

  await control("stderr").click();
  await expect(rows).toHaveText([/warming the cache/]);
  await search.fill("LISTENING");
  await expect(log).toHaveText("No frame matches the filter.");
  await control("Problems").click();
  await expect(rows).toHaveText([/Unruly 1.0/]);

  await app.restart();
  await expect(row("warming the cache")).toBeVisible();
  await page.getByRole("contentinfo").getByRole("button", { name: "Wire" }).click();
  await expect(drawer).toBeHidden();
});

test("a frame leads to its reply and its call, and is edited and sent again", async ({
  app,
  page,
  sandbox,
}) => {
  const { request, response, button } = frameOf(page);
  const { row, body, control } = wireOf(page);
  await sandbox.addServer("banner", unruly("banner"));
  await app.open();
  await connect(page, "banner");
  await openTool(page, "echo");
  await echo(page, "first");
  await page.keyboard.press("Control+j");
  await row('{"message":"first"}').click();
  await control(/^Reply/).click();
  await expect(body).toContainText("ECHO:first");
  await expect(row("ECHO:first")).toHaveAttribute("aria-expanded", "true");
  await control("Request").click();

  await control("Edit and send").click();
  await expect(request.getByRole("combobox", { name: "Method" })).toHaveValue("tools/call");
  const params = request.getByRole("textbox", { name: "Params" });
  await expect(params).toContainText('"first"');
  await params.fill('{"name":"echo","arguments":{"message":"second"}}');
  await button("Send").click();
  await expect(response).toContainText("ECHO:second");
  await expect(row("ECHO:second")).toBeVisible();

  await control("Open call").click();
  await expect(response).toContainText("ECHO:first");
});

test("the composer sends a suggested method, a notification and malformed text", async ({
  app,
  page,
  sandbox,
}) => {
  const { request, response, button } = frameOf(page);
  const { row } = wireOf(page);
  const method = request.getByRole("combobox", { name: "Method" });
  await sandbox.addServer("demo", commands.demo, "--protocol", "2025-11-25");
  await app.open();
  await connect(page, "demo");
  await button("Compose").click();
  await page.keyboard.press("Control+j");

  await method.fill("pin");
  for (const key of ["ArrowDown", "Enter"]) await method.press(key);
  await expect(method).toHaveValue("ping");
  await method.press("Enter");
  await expect(response.getByRole("status")).toContainText("OK");

  await method.fill("no/such");
  await method.press("Control+Enter");
  await expect(response.getByRole("status")).toContainText("Protocol error");

  await method.fill("cancelled");
  await page.getByRole("option", { name: "notifications/cancelled" }).click();
  await expect(request.getByRole("textbox", { name: "Params" })).toContainText("requestId");
  await button("Send").click();
  await expect(row("requestId=0")).toBeVisible();
  await expect(response.getByRole("status")).toContainText("OK");

  await request.getByLabel("Raw text").check();
  await expect(request.getByLabel("Frame text")).toHaveValue(/^{"jsonrpc".*notifications\/cancelled/);
  await request.getByLabel("Frame text").fill('{"half a frame');
  await button("Send").click();
  await expect(row('{"half a frame').first()).toContainText("→stray");
});

for (const [fault, evidence, logged] of [
  ["exit", "DATABASE_URL is not set", /exited.* 3/],
  ["500", "the connection pool is exhausted", /500 Internal Server Error/],
] as const) {
  test(`a failure (${fault}) reads as in the terminal, and leads to the log`, async ({
    app,
    page,
    sandbox,
  }) => {
    const { overview, button } = frameOf(page);
    const { row, body } = wireOf(page);
    await sandbox.addServer("bad", fault === "exit" ? unruly("exit") : await serveBroken(sandbox));
    const { stderr } = await sandbox.cli("tools", "bad");
    expect(stderr).toContain(evidence);
    await app.open();
    await connect(page, "bad");
    const told = stderr.slice(stderr.indexOf("patchbay: ")).trim().split("\n");
    for (const line of told) {
      await expect(overview.getByRole("alert")).toContainText(
        line.replace(/^\s*(patchbay|stage|target|evidence|hint):/, "").trim(),
      );
    }
    await button("Show the wire log").click();
    await row(logged).first().click();
    await expect(body).toContainText(fault === "500" ? /x-request-id: req-42/i : logged);
  });
}

test("under a flood the log follows, holds still when scrolled, and calls still work", async ({
  app,
  page,
  sandbox,
}) => {
  const { log, rows, row, control, search } = wireOf(page);
  const latestJob = async () =>
    Number((await row("handled job").last().getByText("handled job").textContent())?.split(" ").at(-1));
  await page.setViewportSize({ width: 1440, height: 900 });
  await sandbox.addServer("flood", unruly("flood"));
  await app.open();
  await connect(page, "flood");
  await page.keyboard.press("Control+j");
  await expect.poll(latestJob).toBeGreaterThan(10_000);
  const [list, one] = await log.evaluate((element) => [
    element.clientHeight,
    element.querySelector("button")?.offsetHeight,
  ]);
  expect(Number(list) / Number(one)).toBeGreaterThanOrEqual(25);

  await log.press("PageUp");
  await expect(control("Latest")).toBeVisible();
  await openTool(page, "echo");
  await echo(page, "one");
  const held = await latestJob();
  await echo(page, "two");
  expect(await latestJob()).toBe(held);
  await control("Latest").click();
  await expect.poll(latestJob).toBeGreaterThan(held);
  await expect(control("Latest")).toBeHidden();

  await search.fill("dropped");
  await expect(rows).toHaveText([/\d+ frames outside any call were dropped here/]);
});

test("a frame of the handshake opens in the composer", async ({ app, page, sandbox }) => {
  const { row, control } = wireOf(page);
  await sandbox.addServer("banner", unruly("banner"));
  await app.open();
  await connect(page, "banner");
  await page.keyboard.press("Control+j");
  await row("protocolVersion=").click();
  await control("Edit and send").click();
  await expect(page.getByRole("textbox", { name: "Params" })).toContainText(
    '"protocolVersion": "2025-11-25"',
  );
});
