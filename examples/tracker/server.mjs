// A small issue tracker as an MCP server on stdio. It has no dependencies, so that a clone runs as it is.
import { createInterface } from "node:readline";
import { Tracker, tools } from "./tracker.mjs";

const tracker = new Tracker(process.env.TRACKER_PROJECT ?? "SANDBOX");
const revisions = ["2025-11-25", "2025-06-18"];

const methods = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion: revisions.includes(protocolVersion) ? protocolVersion : revisions[0],
    capabilities: { tools: {} },
    serverInfo: { name: "tracker", version: "1.0.0" },
    instructions: "Keeps the issues of one project. List them before you create one, to avoid a duplicate.",
  }),
  ping: () => ({}),
  "tools/list": () => ({ tools: tools.map(({ run, ...definition }) => definition) }),
  "tools/call": ({ name, arguments: given }) => {
    const tool = tools.find((each) => each.name === name);
    if (!tool) throw { code: -32602, message: `There is no tool called ${name}.` };
    try {
      const result = tool.run(tracker, given ?? {});
      return { content: [{ type: "text", text: JSON.stringify(result) }], structuredContent: result };
    } catch (refusal) {
      return { content: [{ type: "text", text: refusal.message }], isError: true };
    }
  },
};

function answer({ method, params }) {
  if (!Object.hasOwn(methods, method)) return { error: { code: -32601, message: "Method not found" } };
  try {
    return { result: methods[method](params ?? {}) };
  } catch ({ code = -32603, message }) {
    return { error: { code, message } };
  }
}

for await (const line of createInterface({ input: process.stdin })) {
  const message = JSON.parse(line);
  if (message.method && message.id !== undefined) {
    console.log(JSON.stringify({ jsonrpc: "2.0", id: message.id, ...answer(message) }));
  }
}
