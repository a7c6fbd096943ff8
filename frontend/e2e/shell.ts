import { expect, type Page } from "@playwright/test";

/** The parts of the window's frame, found the way that a screen reader finds them. */
export function frameOf(page: Page) {
  const history = page.getByRole("complementary", { name: "History" });
  return {
    history,
    calls: history.getByRole("listitem"),
    tabs: page.getByRole("navigation", { name: "Open tabs" }),
    overview: page.getByRole("region", { name: "Server", exact: true }),
    views: page.getByRole("navigation", { name: "Views" }),
    request: page.getByRole("region", { name: "Request" }),
    response: page.getByRole("region", { name: "Response" }),
    dialog: page.getByRole("dialog"),
    filter: page.getByRole("textbox", { name: "Filter tools" }),
    row: (name: string) => page.getByRole("treeitem", { name, exact: true }),
    button: (name: string) => page.getByRole("button", { name, exact: true }),
  };
}

/** Runs the open `echo` tool of the load server, and waits for its answer. */
export async function echo(page: Page, message: string) {
  const { request, response } = frameOf(page);
  await request.getByRole("textbox").fill(message);
  await request.getByRole("textbox").press("Enter");
  await expect(response).toContainText(`ECHO:${message}`);
}

/** Chooses the palette's best match for some text. */
export async function choose(page: Page, text: string) {
  await frameOf(page).button("Go to").click();
  await page.getByRole("dialog").getByRole("combobox").fill(text);
  await page.keyboard.press("Enter");
  await expect(page.getByRole("dialog", { name: "Go to anything" })).toBeHidden();
}
