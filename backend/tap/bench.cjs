// What the tap adds to a call, as the official SDK's client sees it: node backend/tap/bench.cjs PATCHBAY
const { mkdtempSync, rmSync } = require("node:fs");
const { loadavg, tmpdir } = require("node:os");
const { join } = require("node:path");
const { setTimeout: pause } = require("node:timers/promises");
const packages = join(__dirname, "../../frontend/node_modules/@modelcontextprotocol");
const { Client } = require(`${packages}/sdk/dist/cjs/client/index.js`);
const { StdioClientTransport } = require(`${packages}/sdk/dist/cjs/client/stdio.js`);

const server = ["node", `${packages}/server-everything/dist/index.js`, "stdio"];
const home = mkdtempSync(join(tmpdir(), "tap-bench-"));
const median = (times) => times.sort((a, b) => a - b)[times.length >> 1];

async function connect([command, ...args]) {
  const client = new Client({ name: "bench", version: "1" });
  await client.connect(new StdioClientTransport({ command, args, env: { PATCHBAY_HOME: home }, stderr: "ignore" }));
  return client;
}

// The two take turns, so that both meet the same load, and rest so that neither pays for the other's recording.
async function measure(clients, bytes, turns, callsPerTurn, rest) {
  const call = { name: "echo", arguments: { message: "x".repeat(bytes) } };
  const times = clients.map(() => []);
  for (let turn = 0; turn < turns; turn++) {
    for (const [i, client] of clients.entries()) {
      for (let n = 0; n < callsPerTurn; n++) {
        const began = performance.now();
        await client.callTool(call);
        times[i].push(performance.now() - began);
      }
      await pause(rest);
    }
  }
  const [direct, tapped] = times.map(median);
  const added = `${(tapped - direct).toFixed(3)} ms, ${((tapped / direct - 1) * 100).toFixed(1)}%`;
  console.log(`${bytes} bytes: direct ${direct.toFixed(3)} ms, tapped ${tapped.toFixed(3)} ms, added ${added}`);
}

async function main() {
  const clients = [await connect(server), await connect([process.argv[2], "tap", "bench", "--", ...server])];
  await measure(clients, 10, 8, 500, 400);
  await measure(clients, 10_000_000, 7, 1, 2500);
  console.log(`load average ${loadavg()[0].toFixed(1)}`);
  await Promise.all(clients.map((client) => client.close()));
  rmSync(home, { recursive: true });
}

main();
