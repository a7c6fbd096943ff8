import { cpSync, readFileSync, realpathSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { paths } from "./support/paths";
import type { Sandbox } from "./support/sandbox";

/** Copies examples/tracker into the sandbox, and gives what an editor would do with its files. */
export function cloneTracker(sandbox: Sandbox) {
  const folder = join(realpathSync(sandbox.dir), "tracker");
  cpSync(join(paths.root, "examples/tracker"), folder, { recursive: true });
  const read = (file: string) => readFileSync(join(folder, file), "utf8");
  const edit = (file: string, from: string, to: string) =>
    writeFileSync(join(folder, file), read(file).replace(from, to));
  return { folder, read, edit };
}

/** An expression after which the system's picker gives a folder. */
export const picking = (folder: string) =>
  `void (go.bridge.API.ChoosePath = async () => ${JSON.stringify(folder)})`;
