import { execFile } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { paths } from "./paths";
import { Program } from "./processes";

export interface Display {
  name: string;
  stop(): Promise<void>;
}

/** Starts a virtual screen on whichever display number is free. */
export async function startDisplay(): Promise<Display> {
  const xvfb = new Program("Xvfb", [
    "-displayfd",
    "1",
    "-screen",
    "0",
    "1440x900x24",
    "-nolisten",
    "tcp",
    "-noreset",
  ]);
  const number = await xvfb.until("a display number", () => /^(\d+)\n/m.exec(xvfb.output)?.[1]);
  return { name: `:${number}`, stop: () => xvfb.stop() };
}

export interface CliResult {
  code: number;
  stdout: string;
  stderr: string;
}

/** A throwaway data folder, with the environment in which the window and the CLI share it. */
export class Sandbox {
  /** Scratch space for a test's own files. */
  readonly dir = mkdtempSync(join(tmpdir(), "patchbay-e2e-"));
  readonly home = join(this.dir, "home");
  readonly env: NodeJS.ProcessEnv;
  private readonly programs: Program[] = [];

  constructor(display: Display, env: NodeJS.ProcessEnv = {}) {
    this.env = {
      ...process.env,
      PATCHBAY_HOME: this.home,
      PATCHBAY_PASSPHRASE: "end-to-end passphrase",
      DISPLAY: display.name,
      GDK_BACKEND: "x11",
      // The window looks in these for the configs of installed hosts.
      HOME: this.dir,
      XDG_CONFIG_HOME: join(this.dir, ".config"),
      XDG_DATA_HOME: join(this.dir, "data"),
      XDG_CACHE_HOME: join(this.dir, "cache"),
      // Without these, GTK starts daemons that outlive the test, and the user's keyring is in reach.
      DBUS_SESSION_BUS_ADDRESS: "disabled:",
      NO_AT_BRIDGE: "1",
      ...env,
    };
  }

  /** Starts a program that `dispose` will stop. */
  start(command: string, args: string[] = [], env: NodeJS.ProcessEnv = {}): Program {
    const program = new Program(command, args, { ...this.env, ...env });
    this.programs.push(program);
    return program;
  }

  /** Runs the command line on this data folder, with no terminal and no input. */
  cli(...args: string[]): Promise<CliResult> {
    return new Promise((resolve, reject) => {
      const options = { env: this.env, maxBuffer: 256 << 20, timeout: 60_000 };
      execFile(paths.cli, args, options, (error, stdout, stderr) => {
        const code = error ? error.code : 0;
        if (typeof code === "number") resolve({ code, stdout, stderr });
        else reject(error);
      }).stdin?.end();
    });
  }

  /** Saves a server, given as a command or as a URL, without going through the window. */
  async addServer(name: string, target: string[] | string, ...flags: string[]) {
    const rest = typeof target === "string" ? [target] : ["--", ...target];
    const { code, stderr } = await this.cli("add", name, ...flags, ...rest);
    if (code !== 0) throw new Error(`Could not add ${name}: ${stderr}`);
  }

  output(): string {
    return this.programs.map((program) => program.output).join("\n");
  }

  async dispose() {
    for (const program of this.programs.reverse()) await program.stop();
    rmSync(this.dir, { recursive: true, force: true, maxRetries: 3 });
  }
}
