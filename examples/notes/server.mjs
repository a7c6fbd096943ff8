// The tutorial's MCP server. It has no dependencies, and two faults for the tutorial to find.
import { createInterface } from "node:readline";

const notes = [
  { id: 1, title: "Shopping", text: "Tea, milk and honey" },
  { id: 2, title: "Reading", text: "The Book of Tea" },
  { id: 3, title: "Garden", text: "Plant the mint in a pot" },
];

const answer = (value) => ({ content: [{ type: "text", text: JSON.stringify(value) }] });
const refuse = (reason) => ({ content: [{ type: "text", text: reason }], isError: true });

const tools = [
  {
    name: "search_notes",
    description: "Finds the notes that contain some text, and gives their ids and titles.",
    annotations: { readOnlyHint: true },
    inputSchema: {
      type: "object",
      properties: { query: { type: "string", description: "The text to look for, in any case." } },
      required: ["query"],
    },
    run({ query }) {
      if (typeof query !== "string") return refuse("query must be a string.");
      const found = notes.filter((note) => new RegExp(query, "i").test(note.text));
      return answer(found.map(({ id, title }) => ({ id, title })));
    },
  },
  {
    name: "notes.read",
    description: "Gives the whole of one note.",
    annotations: { readOnlyHint: true },
    inputSchema: {
      type: "object",
      properties: { id: { type: "integer", description: "From search_notes." } },
      required: ["id"],
    },
    run({ id }) {
      const note = notes.find((each) => each.id === id);
      return note ? answer(note) : refuse("No note has that id.");
    },
  },
];

function reply({ method, params }) {
  switch (method) {
    case "initialize": {
      const serverInfo = { name: "notes", version: "1.0.0" };
      return { result: { protocolVersion: "2025-11-25", capabilities: { tools: {} }, serverInfo } };
    }
    case "ping":
      return { result: {} };
    case "tools/list":
      return { result: { tools: tools.map(({ run, ...definition }) => definition) } };
    case "tools/call": {
      const tool = tools.find(({ name }) => name === params.name);
      if (!tool) return { error: { code: -32602, message: "Unknown tool" } };
      return { result: tool.run(params.arguments ?? {}) };
    }
    default:
      return { error: { code: -32601, message: "Method not found" } };
  }
}

for await (const line of createInterface({ input: process.stdin })) {
  const message = JSON.parse(line);
  if (message.method && message.id !== undefined) {
    console.log(JSON.stringify({ jsonrpc: "2.0", id: message.id, ...reply(message) }));
  }
}
