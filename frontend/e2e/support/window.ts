import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { Inspector } from "./inspector";
import { paths } from "./paths";
import { freePort, type Program, until } from "./processes";
import type { Sandbox } from "./sandbox";

const run = promisify(execFile);

/** An expression for the first visible element that matches a selector and holds some text. */
export function query(selector: string, text = ""): string {
  return `[...document.querySelectorAll(${JSON.stringify(selector)})]
    .find((element) => element.textContent.includes(${JSON.stringify(text)}) && element.getClientRects().length)`;
}

function visibleWindows(program: Program, { env }: Sandbox): Promise<string[]> {
  return run("xdotool", ["search", "--onlyvisible", "--pid", String(program.child.pid)], { env }).then(
    ({ stdout }) => stdout.trim().split("\n"),
    () => [],
  );
}

/** The production binary in its own WebKit window, driven with real mouse and keyboard input. */
export class NativeWindow {
  /** When the window was first seen on the screen, in Unix ms. */
  readonly shownAt = Date.now();

  private constructor(
    readonly program: Program,
    private readonly sandbox: Sandbox,
    private readonly port: number,
    private inspector: Inspector,
    private readonly id: string,
  ) {}

  /** `theme` is the desktop's, which the page follows. The sandbox stops the window when it goes. */
  static async open(
    sandbox: Sandbox,
    theme: "light" | "dark" = "light",
    { path = paths.window, env = {} } = {},
  ): Promise<NativeWindow> {
    const port = await freePort();
    const program = sandbox.start(path, [], {
      ...env,
      WEBKIT_INSPECTOR_HTTP_SERVER: `127.0.0.1:${port}`,
      GTK_THEME: `Adwaita:${theme}`,
    });
    const inspector = await program.until("the inspector", () => Inspector.attach(port));
    const id = await program.until(
      "the window to show",
      async () => (await visibleWindows(program, sandbox))[0],
    );
    const window = new NativeWindow(program, sandbox, port, inspector, id);
    // There is no window manager to place the window or to give it the keyboard.
    await window.xdotool("windowmove", id, "0", "0", "windowfocus", id);
    return window;
  }

  evaluate<T>(expression: string): Promise<T> {
    return this.inspector.evaluate<T>(expression);
  }

  /** Waits for a visible element that holds `text`, and gives all of its text. */
  async waitFor(selector: string, text = ""): Promise<string> {
    const probe = `[${query(selector, text)}].filter(Boolean).map((element) => element.textContent)[0] ?? null`;
    let found: string | null = null;
    await this.program.until(`${selector} with "${text}"`, async () => {
      found = await this.evaluate<string | null>(probe);
      return found !== null;
    });
    return found ?? "";
  }

  /** Waits until `cause` has led to a new page, in a new process. */
  async untilReloaded(cause: () => Promise<unknown>) {
    const pageProcess = () =>
      run("pgrep", ["-P", String(this.program.child.pid), "WebKitWeb"]).then(
        ({ stdout }) => stdout,
        () => "",
      );
    const first = await pageProcess();
    await cause();
    await this.program.until("a new process", async () => !["", first].includes(await pageProcess()));
    this.inspector.close();
    this.inspector = await this.program.until("a new page", () => Inspector.attach(this.port));
  }

  async hover(selector: string, text = "") {
    await this.waitFor(selector, text);
    // The page may be zoomed, and starts below the menu bar.
    const centre = await this.evaluate<number[]>(`((element) => {
      element.scrollIntoView({ block: "nearest" });
      const box = element.getBoundingClientRect();
      const zoom = outerWidth / innerWidth;
      return [zoom * (box.x + box.width / 2), outerHeight + zoom * (box.y + box.height / 2 - innerHeight)];
    })(${query(selector, text)})`);
    await this.xdotool("mousemove", "--window", this.id, ...centre.map((value) => String(Math.round(value))));
  }

  async resize(width: number, height: number) {
    await this.xdotool("windowsize", this.id, String(width), String(height));
    await this.program.until("the new size", () => this.evaluate<boolean>(`innerWidth === ${width}`));
  }

  /** Waits for a native menu to open, and presses keys in it. The last of them must close it. */
  async inMenu(open: () => Promise<unknown>, ...keys: string[]) {
    await this.openMenu(open);
    await this.press(...keys);
    await this.program.until("the menu to close", async () => !(await this.menuIsOpen()));
  }

  /** Returns once the page has had the press. WebKit queues the mouse apart from keys, which would overtake it. */
  async click(selector: string, text = "") {
    await this.hover(selector, text);
    // After a context menu there is no pointerdown, and a cancelled pointerdown has no mousedown.
    await this.evaluate(`void (globalThis.pressed = false, globalThis.notePress ??= () => (pressed = true),
      ["pointerdown", "mousedown"].forEach((type) => addEventListener(type, notePress, true)))`);
    await this.clickHere();
    await this.program.until("the click to arrive", () => this.evaluate<boolean>("pressed"));
  }

  /** Holds the button down while `move` takes the pointer elsewhere. */
  async drag(move: () => Promise<unknown>) {
    await this.xdotool("mousedown", "1");
    await this.moveBy(8, 0);
    await move();
    await this.xdotool("mouseup", "1");
  }

  /** Moves the pointer by the same amount several times, as often as a mouse reports. */
  moveBy(x: number, y: number, times = 1) {
    const step = ["mousemove_relative", "--", String(x), String(y), "sleep", "0.008"];
    return this.xdotool(...Array.from({ length: times }, () => step).flat());
  }

  clickHere(button: "left" | "right" = "left") {
    return this.xdotool("click", button === "left" ? "1" : "3");
  }

  /** Returns once the page has had every key. WebKit queues them, and a click would overtake the rest. */
  async type(text: string) {
    await this.evaluate(`void (globalThis.keysToCome = ${text.length},
      onkeyup = ({ key }) => void (key.length === 1 && keysToCome--))`);
    await this.xdotool("type", "--", text);
    await this.program.until("the typing to arrive", () => this.evaluate<boolean>("keysToCome <= 0"));
  }

  /** Answers the system's save dialog, once it is up. */
  async saveAs(file: string) {
    const dialog = await this.program.until("the save dialog", async () =>
      (await visibleWindows(this.program, this.sandbox)).find((id) => id !== this.id),
    );
    await this.xdotool("windowfocus", "--sync", dialog, "key", "ctrl+a", "type", "--", file);
    await this.press("Return");
    await this.program.until(
      "the save dialog to close",
      async () => !(await visibleWindows(this.program, this.sandbox)).includes(dialog),
    );
    await this.xdotool("windowfocus", this.id);
  }

  /** Gives the keyboard to the desktop for as long as `work` takes, as switching to another program does. */
  async whileAway(work: () => Promise<unknown>) {
    const hasFocus = () => this.evaluate<boolean>("document.hasFocus()");
    const { stdout: desktop } = await run("xdotool", ["search", "--maxdepth", "0", "--name", ""], {
      env: this.sandbox.env,
    });
    // With the focus on the desktop, keys go to whatever is under the pointer.
    await this.xdotool("mousemove", "1439", "899", "windowfocus", desktop.trim());
    await this.program.until("the focus to leave", async () => !(await hasFocus()));
    await work();
    await this.xdotool("windowfocus", this.id);
    await this.program.until("the focus to return", hasFocus);
  }

  /** Presses keys as xdotool names them, such as "ctrl+Return". */
  press(...keys: string[]) {
    return this.xdotool("key", ...keys);
  }

  async screenshot(file: string) {
    await this.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))");
    await run("import", ["-window", "root", file], { env: this.sandbox.env });
  }

  /** Quits as a person does, from the File menu, and waits for a clean exit. */
  async quit() {
    this.inspector.close();
    await this.openMenu(() => this.press("F10"));
    await this.press("Up", "Return");
    await until("the program to end", () => this.program.child.exitCode === 0);
  }

  async close() {
    this.inspector.close();
    await this.program.stop();
  }

  private async openMenu(open: () => Promise<unknown>) {
    await open();
    await this.program.until("a menu", () => this.menuIsOpen());
  }

  private async menuIsOpen() {
    return (await visibleWindows(this.program, this.sandbox)).length > 1;
  }

  private async xdotool(...args: string[]) {
    await run("xdotool", args, { env: this.sandbox.env });
  }
}
