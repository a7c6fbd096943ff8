// A stdio server that is sound but for the faults named in its arguments.
const faults = new Set(process.argv.slice(2));
const has = (fault) => faults.has(fault);
const print = (line) => process.stdout.write(`${line}\n`);
const tool = { name: "greet", description: has("mute") ? "" : "Greets.", inputSchema: { type: "object" } };
const known = ["2025-06-18", "2025-11-25"];

const capabilities = has("undeclared") ? {} : { tools: { listChanged: true } };
if (has("unserved")) {
  Object.assign(capabilities, { prompts: {}, logging: {}, completions: {}, resources: { subscribe: true }, tasks: { list: {} } });
}

function resultOf({ method, params }) {
  switch (method) {
    case "server/discover":
      return has("modern") ? { supportedVersions: ["2026-07-28"], capabilities } : undefined;
    case "initialize": {
      const offered = params.protocolVersion;
      const agreed = has("echo") || known.includes(offered) ? offered : known[1];
      return { protocolVersion: has("revision") ? "1.0" : agreed, capabilities, serverInfo: { name: "faulty", version: "1" } };
    }
    case "tools/list":
      if (has("dies")) process.exit(1);
      if (has("torn")) print('{"jsonrpc":"2.0","method":"notifications/message","params":{');
      if (has("bare")) print('{"method":"notifications/message","params":{"level":"info","data":"hi"}}');
      return { tools: params?.cursor ? [] : [tool], nextCursor: has("loop") ? "again" : undefined };
    case "resources/list":
      return { resources: [] };
    case "tools/call":
      require("node:fs").writeFileSync("called", "");
  }
}

if (has("noise")) for (const line of [`Starting with ${process.env.API_TOKEN}`, "Ready"]) print(line);
require("node:readline")
  .createInterface({ input: process.stdin })
  .on("line", (line) => {
    const request = JSON.parse(line);
    if (request.id === undefined) return;
    const result = resultOf(request);
    const answer = result ? { result } : { error: { code: -32601, message: "Method not found" } };
    print(JSON.stringify({ jsonrpc: "2.0", id: has("id") ? String(request.id) : request.id, ...answer }));
  });
