// A tool for each schema in the Shape's test data. Each reply holds the arguments as the bytes that
// arrived, which is why this does not go through JSON.stringify like the other servers.
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { findNodeAtLocation, parseTree } from "jsonc-parser";

const cases = JSON.parse(
  readFileSync(new URL("../../../backend/schema/testdata/forms.json", import.meta.url)),
);
const results = {
  initialize: () =>
    JSON.stringify({
      protocolVersion: "2025-11-25",
      capabilities: { tools: {} },
      serverInfo: { name: "forms", version: "1.0.0" },
    }),
  "tools/list": () =>
    JSON.stringify({ tools: cases.map(({ name, inputSchema }) => ({ name, inputSchema })) }),
  "tools/call": (line) => {
    const { offset, length } = findNodeAtLocation(parseTree(line), ["params", "arguments"]);
    const received = line.slice(offset, offset + length);
    return `{"content":[{"type":"text","text":${JSON.stringify(`Received ${received}`)}}],"structuredContent":${received}}`;
  },
};

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method } = JSON.parse(line);
  if (id === undefined) continue;
  const outcome = Object.hasOwn(results, method)
    ? `"result":${results[method](line)}`
    : '"error":{"code":-32601,"message":"Method not found"}';
  process.stdout.write(`{"jsonrpc":"2.0","id":${JSON.stringify(id)},${outcome}}\n`);
}
