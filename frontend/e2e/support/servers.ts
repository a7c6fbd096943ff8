import { join } from "node:path";
import { paths } from "./paths";
import { freePort } from "./processes";
import type { Sandbox } from "./sandbox";

const everything = join(paths.frontend, "node_modules/@modelcontextprotocol/server-everything/dist/index.js");
const local = (file: string) => join(paths.frontend, "e2e/servers", file);

/** Commands of the stdio servers that tests talk to. */
export const commands = {
  demo: ["patchbay", "demo"],
  everything: [process.execPath, everything, "stdio"],
  /** `echo`, `blob` and `flood`, followed by as many generated tools as asked for. */
  load: (tools = 0) => [process.execPath, local("load.mjs"), String(tools)],
  /** A tool for each kind of content and of failure. */
  content: [process.execPath, local("content.mjs")],
  /** `launch`, which tells what the server was started with. */
  launch: [process.execPath, local("launch.mjs")],
  /** Tools that block or wait, and a resource to follow. */
  moody: [process.execPath, local("moody.mjs")],
  /** A resource that changes whenever it is read. */
  ticker: [process.execPath, local("ticker.mjs")],
  /** Tools that take secrets and give them out. */
  bank: [process.execPath, local("bank.mjs")],
};

/** A command as a person would paste it. */
export function commandLine(command: string[]): string {
  return command
    .map((word) => (/^[\w@./=-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`))
    .join(" ");
}

/** Serves server-everything over Streamable HTTP until the sandbox goes, and gives its URL. */
export async function serveEverything(sandbox: Sandbox): Promise<string> {
  const port = await freePort();
  const args = ["--import", local("loopback.mjs"), everything, "streamableHttp"];
  await sandbox.start(process.execPath, args, { PORT: String(port) }).untilListening(port);
  return `http://127.0.0.1:${port}/mcp`;
}

/** Serves the demo over Streamable HTTP until the sandbox goes, and gives its URL. */
export async function serveDemo(sandbox: Sandbox): Promise<string> {
  const port = await freePort();
  await sandbox.start(paths.cli, ["demo", "--listen", `127.0.0.1:${port}`]).untilListening(port);
  return `http://127.0.0.1:${port}/mcp`;
}
