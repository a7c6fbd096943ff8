// The servers on which the host check, the fuzzer, tests, chats and evals are measured.
import { existsSync, mkdtempSync } from "node:fs";
import { join } from "node:path";
import { serveModel } from "../model";
import { paths } from "../support/paths";
import type { Sandbox } from "../support/sandbox";
import { NativeWindow } from "../support/window";
import type { Run } from "./scenario";

export interface Depot {
  /** Such as "30 tools on Node". */
  title: string;
  language: "Node" | "Python";
  tools: number;
  command: string[];
}

export function python(): string {
  const program = join(paths.root, "build/bin/.interop/python/bin/python");
  if (existsSync(program)) return program;
  throw new Error('This needs Python\'s packages. Use "make bench ONLY=SCENARIO", which sets them up.');
}

export function depot(language: Depot["language"], tools: number): Depot {
  const program =
    language === "Node"
      ? [process.execPath, join(paths.frontend, "e2e/servers/depot.mjs")]
      : [python(), join(paths.root, "interop/python/bench_server.py")];
  const title = `${tools.toLocaleString("en")} tools on ${language}`;
  return { title, language, tools, command: [...program, String(tools)] };
}

/** A small server and a large one on Node, and a small one on Python. */
export const depots = ({ smoke }: Run, large: number): Depot[] =>
  smoke ? [depot("Node", 2)] : [depot("Node", 30), depot("Node", large), depot("Python", 30)];

/** Makes the sandbox's commands and windows use a new, empty data folder. */
export function freshHome(sandbox: Sandbox): string {
  sandbox.env.PATCHBAY_HOME = mkdtempSync(join(sandbox.dir, "home-"));
  return sandbox.env.PATCHBAY_HOME;
}

/** Starts again with a data folder whose only server is this one, as "depot". It runs in a folder of its own. */
export async function saveDepot(sandbox: Sandbox, { command }: Depot) {
  freshHome(sandbox);
  await sandbox.addServer("depot", command, "--cwd", mkdtempSync(join(sandbox.dir, "depot-")));
}

/** Saves the scripted model as "scripted". */
export async function saveModel(sandbox: Sandbox) {
  const where = ["--api", "openai", "--url", `http://${await serveModel(sandbox)}/v1`, "--id", "tiny:1b"];
  const { code, stderr } = await sandbox.cli("model", "add", "scripted", ...where);
  if (code !== 0) throw new Error(`Could not add the model: ${stderr}`);
}

export async function inWindow<T>(sandbox: Sandbox, use: (window: NativeWindow) => Promise<T>) {
  const window = await NativeWindow.open(sandbox);

  await window.waitFor("#root button");
  return use(window).finally(() => window.close());
}
