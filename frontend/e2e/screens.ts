import { join } from "node:path";
import type { Page } from "@playwright/test";
import { approve, serveProtected } from "./auth";
import { chain, choosing, flowFolder, node } from "./flows";
import { serveModel } from "./model";
import { cloneTracker, picking } from "./project";
import { choose, frameOf } from "./shell";
import { type App, expect } from "./support/fixtures";
import { paths } from "./support/paths";
import type { Sandbox } from "./support/sandbox";
import { commandLine, commands } from "./support/servers";
import { openTool } from "./support/steps";

const longName = "inventory-and-fulfilment-for-the-northern-warehouses-staging";
const faulty = ["node", join(paths.root, "backend/cli/testdata/faulty.cjs"), "noise", "mute"];
const withApp = [
  "node",
  join(paths.frontend, "node_modules/@modelcontextprotocol/server-basic-react/dist/index.js"),
  "--stdio",
];
const evolving = ["node", join(paths.frontend, "e2e/servers/evolving.mjs")];

/** Goes through every screen in one start of the app, which must have no passphrase, and calls `look` at each. */
export async function walkScreens(
  app: App,
  page: Page,
  sandbox: Sandbox,
  look: (screen: string) => Promise<void>,
) {
  const { button, calls, dialog, overview, request, response, views } = frameOf(page);
  const main = page.getByRole("main");
  const press = (keys: string) => page.keyboard.press(keys);
  const see = async (screen: string, text: string | RegExp, within = page.locator("body")) => {
    await expect(within).toContainText(text);
    await look(screen);
  };
  const seeDialog = async (screen: string, text: string | RegExp) => {
    await see(screen, text, dialog);
    await press("Escape");
    await expect(dialog).toBeHidden();
  };
  const paste = async (text: string) => {
    await button("Add server").click();
    await dialog.getByRole("textbox").fill(text);
    await press("Enter");
  };
  const run = async (tool: string) => {
    await openTool(page, tool);
    await expect(main.locator("h1 + span")).toHaveText(tool);
    await button("Run").click();
  };
  const tab = (name: string) => main.getByRole("tab", { name }).first().click();

  const guarded = await serveProtected(sandbox, page);
  await app.open();
  await see("first run", "Try the demo server");
  await button("Try the demo server").click();
  await see("overview", /Estimated, for.*Cancel an order/, main);
  await press("Control+k");
  await seeDialog("palette", "Add server");
  await press("Control+/");
  await seeDialog("shortcuts", "Zoom in");

  await run("search_products");
  await see("result", "OK", response);
  await button("Replay the call as it was").click();
  await button("Compare").click();
  await seeDialog("comparison", "the same");
  await press("Control+s");
  await seeDialog("saving as a test", "Folder");
  await tab("JSON");
  await tab("Events");
  await see("JSON and events", "tools/call", response);
  await tab("Form");
  await button("Load test").click();
  await see("load settings", "Calls", dialog);
  await dialog.getByRole("button", { name: /^Make/ }).click();
  await see("load report", "Latency distribution", response);
  await run("place_order");
  await see("nested form and an error", /error/i, response);
  await run("draft_description");
  await see("sampling question", "Write one warm sentence", response);
  await button("Decline").click();
  await run("cancel_order");
  await see("form question", "Refund to", response);
  await button("Decline").click();
  await button("Replay the call as it was").click();
  await seeDialog("replay confirmation", "destructive");
  await choose(page, "kettle");
  await expect(main.getByRole("heading").first()).toContainText(/kettle/i);
  await look("resource");

  await choose(page, "show what hosts refuse");
  await see("hosts", "Takes every tool", main);
  await views.getByRole("button", { name: "Bugs" }).click();
  await see("bugs", "smallest call", main);
  await choose(page, "show token cost");
  await see("cost", "estimated", main);
  await choose(page, "show typescript types");
  await see("types", "export", main);
  await choose(page, "watch settings");
  await seeDialog("watch settings", "Watch demo");

  await page.evaluate(choosing(flowFolder(sandbox, { searches: chain(4) })));
  await page.getByRole("button", { name: /^searches/ }).click();
  await main.getByRole("button", { name: "Run", exact: true }).click();
  await page.locator(node("s0")).click();
  await see("flow", "OK", main);
  await press("Control+i");
  await seeDialog("adding a step", "Track a parcel");
  await button("Show the file").click();
  await see("flow file", "version: 1", main);

  await paste(commandLine(evolving));
  await run("upgrade");
  await main.getByRole("button", { name: "Show", exact: true }).click();
  await see("changes", "The tool is gone.", main);

  await paste(commandLine(commands.bank));
  await run("grant");
  await response.getByRole("button", { name: /^Hidden in the history/ }).click();
  await see("hidden values", "Not a secret", response);

  await paste(commandLine(withApp));
  await run("get-time");
  await tab("App");
  await see("app", "Log", response);

  await paste(commandLine(faulty));
  await expect(overview.getByRole("status")).toHaveText("Connected");
  await press("Control+Shift+m");
  await main.getByRole("button", { name: /^stdout/ }).click();
  await see(
    "problems and the wire log",
    "Starting with",
    page.getByRole("region", { name: "Frame", exact: true }),
  );
  await press("Control+Shift+n");
  await see("composer", "Send", request);
  await press("Control+j");

  await paste(
    JSON.stringify({
      mcpServers: { [longName]: { command: "node", args: ["-e", "throw Error('no database')"] } },
    }),
  );
  await see("import", longName, dialog);
  await dialog.getByRole("button", { name: /^Import/ }).click();
  await choose(page, longName);
  await button("Connect").click();
  await see("consent to a command", "no database", dialog);
  await dialog.getByRole("button", { name: "Trust and start" }).click();
  await see("failed server", "Retry", main);
  await press("Control+e");
  await button("Add variable").click();
  await press("Escape");
  await see("server form", "Closing would lose", dialog);
  await button("Discard and close").click();
  await choose(page, "tap a host");
  await seeDialog("tap", '"tap"');

  await paste(guarded.url);
  await see("needs sign-in", "Sign in", main);
  await button("Sign in").click();
  await see("passphrase", "cannot be recovered", dialog);
  for (const field of await dialog.locator("input[type=password]").all()) await field.fill("open sesame");
  await button("Set passphrase").click();
  const consent = await guarded.nextTab();
  await see("waiting for the browser", "Cancel", main);
  await approve(consent);
  await expect(consent.getByRole("heading")).toHaveText("Signed in");
  await main.getByText("Last attempt").click();
  await see("signed in", "Signed in", main);

  await choose(page, "playground");
  await see("first model", "See how a model uses your server", main);
  await button("Other Any address").click();
  await page.getByLabel("Address").fill(`http://${await serveModel(sandbox)}/v1`);
  await button("List models").click();
  await see("model form", "tiny:1b", dialog);
  await button("tiny:1b").click();
  await main.getByRole("button", { name: /^Tools:/ }).click();
  await dialog.getByRole("checkbox").first().uncheck();
  await dialog.getByRole("checkbox", { name: "demo", exact: true }).check();
  await seeDialog("a chat's tools", "place_order");
  await main.getByRole("textbox", { name: "Prompt" }).fill("call place_order {}");
  await button("Send").click();
  await see("chat", "Allow in this chat", main);

  await page.evaluate(picking(cloneTracker(sandbox).folder));
  await button("Open a project").click();
  await see("tests", "Coverage", main);

  await frameOf(page).history.getByText("All", { exact: true }).click();
  await calls.first().click({ button: "right" });
  await see("history menu", "Replay", page.getByRole("menu"));
}
