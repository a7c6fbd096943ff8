// Bugs that one call does not show: a crash from a timer, one that needs any task, and one that needs its random id.
import { randomUUID } from "node:crypto";
import { createInterface } from "node:readline";

const tasks = new Map();
const takes = (name) => ({ type: "object", required: [name], properties: { [name]: { type: "string" } } });
const tools = {
  create_task: [takes("title"), () => ({ id: [...tasks.set(randomUUID(), {}).keys()].at(-1) })],
  count_tasks: [takes("by"), () => [...tasks.values()].filter((task) => task.tags.length).length],
  get_task: [takes("id"), ({ id }) => (tasks.has(id) ? tasks.get(id).owner.name : refuse("No such task."))],
  remind: [takes("text"), ({ text }) => void setTimeout(() => text === "" && refuse("Too late."), 100)],
};

function refuse(message) {
  throw new Error(message);
}

function call({ name, arguments: given }) {
  const [schema, run] = tools[name];
  try {
    if (typeof given[schema.required[0]] !== "string") refuse(`Give ${schema.required[0]} as text.`);
    return { content: [{ type: "text", text: JSON.stringify(run(given) ?? "done") }] };
  } catch ({ message }) {
    return { isError: true, content: [{ type: "text", text: message }] };
  }
}

const methods = {
  initialize: () => ({
    protocolVersion: "2025-11-25",
    capabilities: { tools: {} },
    serverInfo: { name: "tasks", version: "1" },
  }),
  "tools/list": () => ({
    tools: Object.entries(tools).map(([name, [inputSchema]]) => ({ name, inputSchema })),
  }),
  "tools/call": call,
};

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  const answer = methods[method]
    ? { result: methods[method](params) }
    : { error: { code: -32601, message: "Unknown method." } };
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, ...answer }));
}
