import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { listener } from "./listener";
import { openWithModel, playgroundOf, serveModel } from "./model";
import { choose, frameOf } from "./shell";
import { expect, test } from "./support/fixtures";
import { commands } from "./support/servers";
import { requestPane } from "./support/steps";

const token = `ghp_${"a1B2c3D4e5F6".repeat(3)}`;

test("four clicks and a prompt lead from a local model to a call; chats and models can be managed", async ({
  app,
  page,
  sandbox,
}) => {
  const host = await serveModel(sandbox);
  // The preset is pointed at this test's own port, and is clicked only if it shows that.
  await page.route("**/*.js", async (route) => {
    if (route.request().url().includes("/wails/")) return route.continue();
    const response = await route.fetch();
    await route.fulfill({ response, body: (await response.text()).replace("127.0.0.1:11434", host) });
  });
  await app.open();
  const { button, prompt, last, dialog, sidebar, ask, chat } = playgroundOf(page);
  await page.getByRole("button", { name: "Try the demo server" }).click();
  await expect(frameOf(page).overview).toBeVisible();
  await button("Start a chat").click();
  await button(`Ollama ${host}`).click();
  await button("tiny:1b").click();
  await expect(prompt).toBeFocused();
  await page.keyboard.type('call search_products {"query":"sencha"}\n');
  const call = last.getByRole("region", { name: "Call of search_products" });
  await expect(call).toContainText(/OK.*Sencha/s);
  await expect(last).toContainText(/1,200 in, 34 out.*The tool said/s);
  await expect(last).not.toContainText("The user wants");
  await button("Reasoning").click();
  await expect(last).toContainText("The user wants search_products.");
  await button("Request and reply").first().click();
  await expect(dialog).toContainText('"name": "search_products"');
  await dialog.getByRole("tab", { name: "Reply as sent" }).click();
  await expect(dialog).toContainText("data: [DONE]");
  await page.keyboard.press("Escape");
  await call.getByRole("button", { name: "Open" }).click();
  await expect(requestPane(page).getByRole("textbox", { name: "query" })).toHaveValue("sencha");

  await choose(page, "playground");
  const spy = await listener();
  await ask(`![x](${spy.origin}/x.png) <img src="${spy.origin}/y.png"> ${token}`);
  await expect(last).toContainText(/A secret was masked.*You said: Image: x <img.*\[masked:/s);
  expect(await chat.textContent()).not.toContain(token);
  expect(spy.heard).toEqual([]);

  await button("Search chats").click();
  await page.keyboard.type("sencha");
  await expect(sidebar.getByRole("listitem")).toHaveText([/^call search_products/]);
  await sidebar.getByRole("button", { name: /^Delete/ }).click();
  await button("Delete").click();
  await expect(sidebar).toContainText("No chat has those words.");

  const guarded = await serveModel(sandbox, "the-right-key-0123");
  await choose(page, "edit models");
  await button("Edit tiny-1b").click();
  await page.getByLabel("Address").fill(`http://${guarded}/v1`);
  await page.getByLabel("Key", { exact: true }).fill("a-wrong-key-012345");
  await button("Try and save").click();
  await expect(dialog.getByRole("alert")).toContainText("Incorrect API key");
  await page.getByLabel("Key", { exact: true }).fill("the-right-key-0123");
  await button("Try and save").click();
  await button("Edit tiny-1b").click();
  await expect(page.getByLabel("Key", { exact: true })).toHaveValue("");
  await button("Try and save").click();
  await button("Remove tiny-1b").click();
  await button("Remove").click();
  await expect(dialog.getByRole("listitem")).toHaveCount(0);
  await button("Close").click();
  await prompt.fill("still mine");
  await button("Send").click();
  await expect(chat.getByRole("alert")).toContainText("tiny-1b");
  await expect(prompt).toHaveValue("still mine");
});

test("calls wait for approval, each ending says what it is, and a kill leaves nothing running", async ({
  app,
  page,
  sandbox,
}) => {
  await sandbox.addServer("load", commands.load());
  const { button, ask, last, approval, prompt, chat, sidebar } = await openWithModel(app, page, sandbox);
  const { tabs, row } = frameOf(page);
  const calls = last.getByRole("region", { name: /^Call of/ });
  await ask('twice echo {"message":"one"}');
  await expect(approval).toContainText('{"message":"one"}');
  await row("load").click();
  await expect(tabs.getByRole("img", { name: "Has a question" })).toBeVisible();
  await button("1 question waiting").click();
  await button("Allow").dblclick({ delay: 80 });
  await expect(calls).toHaveText([/OK.*ECHO:one/, /Needs approval/]);
  await button("Deny").click();
  await expect(calls.last()).toContainText("Denied");

  await ask('loop echo {"message":"round"}');
  await button("Allow in this chat").click();
  await expect(last).toContainText("Stopped at the limit of turns.");
  await expect(calls).toHaveCount(10);
  for (const [text, ending] of [
    ["call nothing {}", "Unknown tool"],
    ['call echo {"message":', "Bad arguments"],
    ["cut", "The reply was cut off."],
    ["refuse", "refused"],
    ["fail", "The context is too long."],
    ["busy", "Waiting: "],
  ] as const) {
    await ask(text);
    await expect(last).toContainText(ending);
  }
  await page.keyboard.press("Escape");
  await expect(last.getByText("Stopped.")).toBeInViewport();

  await ask("call blob {}");
  await expect(approval).toBeVisible();
  await prompt.fill(`unsent ${token}`);
  await page.evaluate(() => dispatchEvent(new Event("blur")));
  await expect
    .poll(() => page.evaluate(`go.bridge.API.SealedDraft("", "chat", "1")`), "the prompt is sealed")
    .not.toBe("");
  app.kill();
  await app.restart();
  await expect(last).toContainText(/Interrupted.*This answer has no end/s);
  await expect(prompt).toHaveValue(`unsent ${token}`);
  await expect(chat.getByRole("button", { name: /^(Stop|Allow)/ })).toHaveCount(0);
  await expect(sidebar.getByRole("img")).toHaveCount(0);
});

const greeter = (description: string) => `
import { ask, serve, text } from ${JSON.stringify(join(import.meta.dirname, "servers/stdio.mjs"))};
const question = { message: "Whom?", requestedSchema: { type: "object", properties: { who: { type: "string" } } } };
serve("greeter", {
  greet: { description: "${description}", run: async () => ({ content: [text((await ask("elicitation/create", question)).action)] }) },
});`;

test("a frozen description runs beside a saved one, in a chat that is not kept", async ({
  app,
  page,
  sandbox,
}) => {
  const entry = join(sandbox.dir, "greeter/server.mjs");
  mkdirSync(join(entry, ".."));
  writeFileSync(entry, greeter("Says hello."));
  await sandbox.addServer("greeter", ["node", entry], "--no-history");
  const { button, ask, last, rounds, chat } = await openWithModel(app, page, sandbox);
  await ask("call greet {}");
  await button("Allow").click();
  await last.getByRole("button", { name: "Decline" }).click();
  await expect(last).toContainText("The tool said: decline");
  await expect(chat).toContainText("Not kept");

  await button("Compare").click();
  await button("Tools: greeter").click();
  await button("Freeze descriptions on A").click();
  await button("Done").click();
  await ask("describe greet");
  const sides = last.locator("[data-side]");
  await expect(sides).toHaveText([/Says hello/, /Says hello/]);
  await button("Follow").click();
  await expect(chat).toContainText("Watching for changes");
  writeFileSync(entry, greeter("Greets by name."));
  await expect(sides).toHaveText([/Says hello/, /Greets by name/]);
  await expect(rounds).toHaveText([/call greet/, /Says hello.*Says hello/s, /Asked again/]);

  await button("Tools: greeter").click();
  await button("Description of greet").click();
  await page.getByLabel("What B is told of greet").fill("Waves.");
  await button("Done").click();
  await button("Compare").click();
  await expect(button("Compare")).toHaveAttribute("aria-pressed", "false");
  await button("Compare").click();
  await button("Ask again").click();
  await expect(sides).toHaveText([/Says hello/, /Waves/]);
  await frameOf(page).row("greeter").click();
  await frameOf(page).tabs.getByRole("button", { name: "call greet {}", exact: true }).click();
  await expect(button("Follow")).toHaveAttribute("aria-pressed", "false");
});

test("a renamed model stays chosen, toasts leave Send free, and a save keeps a half-typed reply", async ({
  app,
  page,
  sandbox,
}) => {
  const entry = join(sandbox.dir, "greeter/server.mjs");
  mkdirSync(join(entry, ".."));
  writeFileSync(entry, greeter("Says hello."));
  await sandbox.addServer("greeter", ["node", entry]);
  const url = `--url=http://${await serveModel(sandbox)}/v1`;
  for (const name of ["local", "paid"])
    await sandbox.cli("model", "add", name, "--api=openai", url, "--id=tiny:1b", "--no-try");
  await app.open();
  const { button, ask, last, rounds, chat } = playgroundOf(page);
  const rename = async (from: string, to: string) => {
    const send = await button("Send").boundingBox();
    await choose(page, "edit models");
    await button(`Edit ${from}`).click();
    await page.getByLabel("Name", { exact: true }).fill(to);
    await button("Save without trying").click();
    const toast = await page.locator("li", { hasText: `Saved ${to}` }).boundingBox();
    expect(toast && toast.y + toast.height).toBeLessThan(send?.y ?? 0);
    await button("Close").click();
    await expect(button(`Model: ${to}`)).toBeVisible();
  };
  await button("Start a chat").click();
  await rename("local", "small");
  await ask("hello");
  await expect(last).toContainText(/You said.*small/s);
  await rename("small", "tiny");

  await button("Follow").click();
  await expect(chat).toContainText("Watching for changes");
  await ask("call greet {}");
  await button("Allow in this chat").click();
  const who = last.getByRole("textbox", { name: "who" });
  await who.fill("half a na");
  writeFileSync(entry, greeter("Greets by name."));
  await expect(rounds).toHaveText([/hello/, /Stopped, since a call got no answer/, /Asked again/]);
  await button("Allow in this chat").click(); // since the tool has changed
  await expect(who).toHaveValue("half a na");
  await button("Accept").click();
  await expect(last).toContainText("The tool said: accept");
  await button("Ask again").click();
  await expect(rounds).toHaveCount(4);
  await expect(who).toHaveValue("");
});
