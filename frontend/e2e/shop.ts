import { mkdirSync, realpathSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { paths } from "./support/paths";
import type { Sandbox } from "./support/sandbox";

const shop = join(paths.root, "backend/fuzzrun/testdata/shop");

/** The first-draft shop in a folder of its own, with one destructive tool more, and the save that mends it. */
export function draftShop(sandbox: Sandbox) {
  const folder = join(realpathSync(sandbox.dir), "shop");
  const file = join(folder, "server.mjs");
  const write = (flags: string[]) =>
    writeFileSync(
      file,
      `process.argv.push(...${JSON.stringify(flags)});
const { tools, writer, say } = await import(${JSON.stringify(join(shop, "registry.mjs"))});
writer("wipe_orders", "Delete every order.", {}, () => say("Wiped."));
tools.get("wipe_orders").tool.annotations.destructiveHint = true;
await import(${JSON.stringify(join(shop, "server.mjs"))});`,
    );
  mkdirSync(folder);
  write([]);
  return { folder, command: [process.execPath, file], mend: () => write(["--mended"]) };
}
