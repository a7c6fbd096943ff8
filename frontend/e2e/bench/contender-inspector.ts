import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { launchOptions } from "../support/browser";
import { freePort, Program } from "../support/processes";
import type { Sandbox } from "../support/sandbox";
import { commands } from "../support/servers";
import type { Open } from "./contender";
import { memoryOf } from "./memory";
import { peer, peerHome } from "./peers";
import { settle } from "./steps";
import { type Timing, time, typical } from "./stopwatch";

/** The Inspector's own failure to show a result, which is a finding and not a fault of the benchmark. */
export class NoResult extends Error {}

const PATIENCE_S = 30;
const search = 'input[placeholder="Search tools..."]';
const cardOf = (selector: string) =>
  `(document.querySelector(${JSON.stringify(selector)})?.closest(".mantine-Card-root")?.textContent ?? "")`;
const lists = (tool: string) => `${cardOf(search)}.includes("${tool}")`;
const outcome = cardOf('[aria-label="Close results"], [aria-label="Close error"]');
const disconnected = `!document.querySelector('[aria-label="Disconnect from server"]')`;

/** A frozen page runs no timer of its own. */
function patiently<T>(work: Promise<T>): Promise<T> {
  const expiry = sleep(PATIENCE_S * 1000, undefined, { ref: false }).then(() =>
    Promise.reject(new NoResult(`still frozen at ${PATIENCE_S} s`)),
  );
  return Promise.race([work, expiry]);
}

async function serve(sandbox: Sandbox, tools: number) {
  const [port, token] = [await freePort(), randomUUID()];
  const program = new Program(process.execPath, [peer("mcp-inspector"), "--web"], {
    ...peerHome(sandbox, commands.load(tools)).env,
    HOST: "127.0.0.1",
    CLIENT_PORT: String(port),
    MCP_SANDBOX_PORT: "0",
    MCP_APP_ORIGIN_PORT: "0",
    MCP_AUTO_OPEN_ENABLED: "false",
    MCP_INSPECTOR_API_TOKEN: token,
  });
  await program.until("its address", () => program.output.includes(`:${port}`));
  return { program, url: `http://127.0.0.1:${port}/?MCP_INSPECTOR_API_TOKEN=${token}` };
}

/** The MCP Inspector's page in its default layout. The browser is open before the clock starts. */
export const openInspector: Open = async (sandbox, tools) => {
  const { chromium } = await import("@playwright/test");
  const browser = await chromium.launchServer({ ...launchOptions, host: "127.0.0.1", env: sandbox.env });
  const client = await chromium.connect(browser.wsEndpoint());
  const page = await client.newPage({ viewport: { width: 1440, height: 900 } });
  await sleep(1000);

  const started = performance.now();
  const { program, url } = await serve(sandbox, tools);
  await page.goto(url, { waitUntil: "commit" });
  await page.waitForFunction(`Boolean(document.querySelector('input[role="switch"]'))`);
  const launchMs = performance.now() - started;

  // Plain clicks and CSS selectors: a query by role would itself be slow among 5,000 rows.
  async function timeClick(selector: string, done: string) {
    await page.locator(selector).first().hover();
    await settle();
    return patiently(time(page, "pointerdown", done, () => page.mouse.down().then(() => page.mouse.up())));
  }

  async function timeRun(value: number, marker: string) {
    const close = page.locator('[aria-label="Close results"]');
    if (await close.count()) await close.click();
    const input = "main .mantine-TextInput-input:not([placeholder^=Search]), main .mantine-NumberInput-input";
    await page.locator(input).first().fill(String(value));
    const shown = `${outcome}.includes("${marker}")`;
    const failed = `/Tool Call Failed|Tool Error/.test(${outcome}) || ${disconnected}`;
    const timing = await timeClick('button:has-text("Execute Tool")', `${shown} || ${failed}`);
    if (await page.evaluate(shown)) return timing;
    throw new NoResult((await page.evaluate(disconnected)) ? "loses the connection" : "fails");
  }

  return {
    launchMs,
    megabytes: () => memoryOf(program.child.pid ?? 0) + memoryOf(browser.process().pid ?? 0),
    async connect() {
      const toolsTab = `document.querySelector('header input[value="Tools"]')`;
      const connecting = await timeClick(".mantine-Switch-track", toolsTab);
      // The header slides in between the two clicks, which does not count.
      await sleep(700);
      const listing = await timeClick('header label:has(:text-is("Tools"))', lists("flood"));
      return { ms: connecting.ms + listing.ms, stallMs: Math.max(connecting.stallMs, listing.stallMs) };
    },
    async run(tool, values, marker) {
      await page.locator(`main button:has(p:text-is("${tool}"))`).first().click();
      const timings: Timing[] = [];
      for (const value of values) timings.push(await timeRun(value, marker(value)));
      return typical(timings);
    },
    async filter(key, tool, listed) {
      await page.locator(search).focus();
      await settle();
      return patiently(time(page, "keydown", `${lists(tool)} === ${listed}`, () => page.keyboard.press(key)));
    },
    async notificationsKept() {
      await sleep(1000);
      return page.evaluate<number>("new Set(document.body.textContent.match(/flood line \\d+ of/g)).size");
    },
    async close() {
      await browser.kill();
      await program.stop();
    },
  };
};
