import type { Locator, Page } from "@playwright/test";
import { expect } from "./support/fixtures";

/** The controls of one form. A field is named by its path, such as `lines.0.sku`. */
export class FormDriver {
  constructor(readonly root: Locator) {}

  field = (path: string) => this.root.getByLabel(path, { exact: true });
  button = (name: string) => this.root.getByRole("button", { name, exact: true });
  /** One key at a time, because that is what loses a dot or a minus sign. */
  type = (path: string, text: string) => this.field(path).pressSequentially(text);
  pick = (path: string, label: string) => this.field(path).selectOption({ label });
  addItem = (path: string) => this.button(`Add item to ${path}`).click();
  tick = (path: string, label: string) => this.field(path).getByLabel(label, { exact: true }).check();

  async option(path: string, name: string) {
    await this.button(`Options for ${path}`).click();
    await this.root.page().getByRole("menuitem", { name }).click();
  }
}

/** What a person does with a tool in the window. */
export class Workbench {
  readonly form: FormDriver;
  readonly question: FormDriver;
  readonly response: Locator;
  readonly outcome: Locator;
  readonly editor: Locator;

  constructor(readonly page: Page) {
    this.form = new FormDriver(page.getByRole("region", { name: "Request", exact: true }));
    this.question = new FormDriver(page.getByRole("region", { name: /^Question from/ }));
    this.response = page.getByRole("region", { name: "Response", exact: true });
    this.outcome = this.response.getByRole("status").first();
    this.editor = page.getByRole("textbox", { name: "Arguments as JSON" });
  }

  async addServer(commandOrUrl: string) {
    await this.page.getByRole("textbox", { name: "Command or URL" }).fill(commandOrUrl);
    await this.page.getByRole("button", { name: "Connect", exact: true }).click();
  }

  async openTool(name: string) {
    await this.page.getByRole("textbox", { name: "Filter tools" }).fill(name);
    await this.page.getByRole("treeitem", { name, exact: true }).click();
    await expect(this.page.locator("header").getByText(name, { exact: true })).toBeVisible();
  }

  view = (name: "Form" | "JSON" | "Schema") => this.form.root.getByRole("tab", { name }).click();
  run = () => this.page.getByRole("button", { name: "Run", exact: true }).click();
  cancel = () => this.page.locator("header").getByRole("button", { name: "Cancel", exact: true }).click();

  async writeJson(text: string) {
    await this.view("JSON");
    await this.editor.press("ControlOrMeta+a");
    await this.page.keyboard.insertText(text);
  }
}
