import { existsSync, mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { paths } from "../support/paths";
import type { Sandbox } from "../support/sandbox";

/** The script of a peer's command, to be run by this Node. */
export function peer(name: "mcp-inspector" | "mcporter"): string {
  const script = join(paths.root, "build/bin/tools/.peers/node_modules/.bin", name);
  if (existsSync(script) && Number.parseInt(process.versions.node, 10) >= 24) return script;
  throw new Error(`This needs ${name} and Node 24. Use "make bench ONLY=SCENARIO", which sets up both.`);
}

/** A throwaway HOME whose only server is "load", so that no peer reads the configs of installed hosts. */
export function peerHome(sandbox: Sandbox, [command, ...args]: string[]) {
  const home = mkdtempSync(join(sandbox.dir, "peer-"));
  const config = join(home, ".mcp-inspector/mcp.json");
  mkdirSync(dirname(config));
  const mcpServers = { load: { type: "stdio", command, args } };
  writeFileSync(config, JSON.stringify({ imports: [], mcpServers }));
  // Nothing is inherited: some variables, such as NODE_EXTRA_CA_CERTS, double the time that Node takes to start.
  const env = {
    HOME: home,
    PATH: [dirname(process.execPath), "/usr/bin", "/bin"].join(delimiter),
    DBUS_SESSION_BUS_ADDRESS: "disabled:",
    MCP_INSPECTOR_SECRET_STORE: "file",
  };
  return { config, env };
}
