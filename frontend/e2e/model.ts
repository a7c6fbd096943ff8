import { join } from "node:path";
import { expect, type Page } from "@playwright/test";
import type { App } from "./support/fixtures";
import { freePort } from "./support/processes";
import type { Sandbox } from "./support/sandbox";

/** Serves the scripted model until the sandbox goes, and gives its host and port. */
export async function serveModel(sandbox: Sandbox, key = "") {
  const port = await freePort();
  const script = join(import.meta.dirname, "servers/model.mjs");
  await sandbox.start(process.execPath, [script, String(port), key]).untilListening(port);
  return `127.0.0.1:${port}`;
}

/** What a person does in the playground. */
export function playgroundOf(page: Page) {
  const chat = page.getByRole("region", { name: "Chat", exact: true });
  const prompt = chat.getByRole("textbox", { name: "Prompt", exact: true });
  const rounds = chat.getByRole("list", { name: "Messages" }).locator("> li");
  const sidebar = page.getByRole("region", { name: "Chats" });
  const button = (name: string) => page.getByRole("button", { name, exact: true });
  return {
    chat,
    prompt,
    rounds,
    sidebar,
    button,
    last: rounds.last(),
    dialog: page.getByRole("dialog"),
    approval: chat.getByRole("region", { name: "Approval" }),
    async ask(text: string) {
      await prompt.fill(text);
      await button("Send").click();
      await expect(prompt).toHaveValue("");
    },
  };
}

/** Opens the window on a new chat with the scripted model. */
export async function openWithModel(app: App, page: Page, sandbox: Sandbox) {
  const host = await serveModel(sandbox);
  await app.open();
  const playground = playgroundOf(page);
  await playground.button("Start a chat").click();
  await page.getByRole("button", { name: /^Other/ }).click();
  await page.getByLabel("Address").fill(`http://${host}/v1`);
  await playground.button("List models").click();
  await playground.button("tiny:1b").click();
  await expect(playground.prompt).toBeEditable();
  return playground;
}
