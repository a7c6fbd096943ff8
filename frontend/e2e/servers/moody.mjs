// A server that blocks, crashes or keeps a call waiting when asked to. With the argument "sloppy" its lists have faults.
import { existsSync } from "node:fs";
import { setTimeout as pause } from "node:timers/promises";
import { serve, text } from "./stdio.mjs";

const says = (words) => ({ content: [text(words)] });
const tool = (name, description, properties = {}) => ({
  name,
  description,
  inputSchema: { type: "object", properties },
});

const tools = {
  code: { run: () => says("# comment\nprint(2*3*4, __init__)") },
  pid: { run: () => says(`pid ${process.pid}.`) },
  block: { run: () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0) },
  wait: {
    properties: { file: { type: "string" } },
    async run({ file }) {
      while (!existsSync(file)) await pause(20);
      return says("waited");
    },
  },
};

const sloppyLists = {
  "tools/list": () => ({
    tools: [
      tool(undefined, "Has no name"),
      tool("twin", "The elder"),
      tool("twin", "The younger", { tags: { type: "array" } }),
      tool("single", "Has a hole", { item: { $ref: "#/$defs/gone" } }),
      ...Array.from({ length: 130 }, (_, n) => tool(`filler${n}`, "Fills the list")),
    ],
  }),
  "resources/list": () => ({ resources: [{ name: "homeless" }] }),
};

serve("moody", tools, {
  initialize: () => ({
    protocolVersion: "2025-11-25",
    capabilities: { tools: {}, resources: { subscribe: true } },
    serverInfo: { name: "moody", version: "1.0.0" },
    instructions: "Be\u200b kind.",
  }),
  "resources/list": () => ({ resources: [{ uri: "moody://pid", name: "Process" }] }),
  "resources/templates/list": () => ({ resourceTemplates: [] }),
  "resources/read": ({ uri }) => ({ contents: [{ uri, text: `pid ${process.pid}.` }] }),
  "resources/subscribe": () => ({}),
  "resources/unsubscribe": () => ({}),
  ...(process.argv[2] === "sloppy" && sloppyLists),
});
