import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { type AddressInfo, connect, createServer } from "node:net";
import { delimiter, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

const PATIENCE_MS = 30_000;

export function findProgram(...names: string[]): string | undefined {
  const folders = process.env.PATH?.split(delimiter) ?? [];
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
}

/** A port to listen on, which the system gives to no other test for a minute. */
export async function freePort(): Promise<number> {
  const server = createServer((socket) => socket.end()).listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  // The side that hangs up first stays in TIME_WAIT, which keeps its port from those who ask for a free one.
  await once(connect(port, "127.0.0.1").resume(), "close");
  await once(server.close(), "close");
  return port;
}

/** Polls until `probe` gives something truthy. */
export async function until<T>(what: string, probe: () => T | Promise<T>): Promise<NonNullable<T>> {
  for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; await sleep(10)) {
    const found = await probe();
    if (found) return found;
  }
  throw new Error(`Gave up waiting for ${what}`);
}

const running = new Set<Program>();
process.once("exit", () => {
  for (const program of running) program.killGroup();
});

/** A child in a process group of its own, which ends with us at the latest. */
export class Program {
  /** Both of its streams, interleaved. */
  output = "";
  readonly child: ChildProcess;
  private readonly ended: Promise<void>;

  constructor(command: string, args: string[], env: NodeJS.ProcessEnv = process.env) {
    this.child = spawn(command, args, { env, detached: true, stdio: ["ignore", "pipe", "pipe"] });
    const record = (text: unknown) => {
      this.output += String(text);
    };
    this.child.stdout?.on("data", record);
    this.child.stderr?.on("data", record);
    this.child.on("error", record);
    running.add(this);
    this.ended = new Promise<unknown>((resolve) =>
      this.child.once("exit", resolve).once("error", resolve),
    ).then(() => {
      this.killGroup();
      running.delete(this);
    });
  }

  /** Like `until`, but fails at once, with the program's output, if it ends. */
  until<T>(what: string, probe: () => T | Promise<T>) {
    return until(what, () => {
      if (!running.has(this))
        throw new Error(`${this.child.spawnfile} ended before ${what}:\n${this.output}`);
      return probe();
    });
  }

  async untilListening(port: number) {
    await this.until(`port ${port} to open`, async () => {
      const socket = connect(port, "127.0.0.1");
      const opened = await once(socket, "connect").catch(() => false);
      socket.destroy();
      return opened;
    });
  }

  /** Asks the program to quit, as closing it would, and forces it only if it will not. */
  async stop() {
    if (!running.has(this)) return;
    this.child.kill("SIGTERM");
    const force = setTimeout(() => this.killGroup(), 10_000);
    await this.ended;
    clearTimeout(force);
  }

  killGroup() {
    try {
      if (this.child.pid) process.kill(-this.child.pid, "SIGKILL");
    } catch {
      // The group is already empty.
    }
  }
}
