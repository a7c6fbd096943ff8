// A tea shop's MCP server as a first draft, with the bugs of bugs.json. With --mended it has none.
import { createInterface } from "node:readline";
import "./catalog.mjs";
import "./customers.mjs";
import "./orders.mjs";
import "./shipping.mjs";
import { usage } from "./office.mjs";
import { getPrompt, prompts } from "./prompts.mjs";
import { Refusal, refuse, say, tools } from "./registry.mjs";
import { readResource, resources, resourceTemplates } from "./resources.mjs";
import { fault, isObject } from "./schema.mjs";

const send = (message) => console.log(JSON.stringify({ jsonrpc: "2.0", ...message }));
const fail = (id, code, message) => send({ id, error: { code, message } });
const questions = new Map();
let canAsk = false;

async function ask(message, properties) {
  if (!canAsk) return;
  const id = `question-${usage.calls}`;
  send({
    id,
    method: "elicitation/create",
    params: { message, requestedSchema: { type: "object", properties } },
  });
  const answer = await new Promise((resolve) => questions.set(id, resolve));
  questions.delete(id);
  return answer?.action === "accept" ? answer.content : undefined;
}

async function callTool({ name, arguments: args = {} }) {
  const { tool, run, skipped } = tools.get(name) ?? refuse("No such tool.");
  if (!isObject(args)) refuse("arguments must be an object.");
  usage.calls++;
  const checked = Object.fromEntries(Object.entries(args).filter(([key]) => !skipped.includes(key)));
  const required = tool.inputSchema.required.filter((key) => !skipped.includes(key));
  const problem = fault({ ...tool.inputSchema, required }, checked, "arguments");
  try {
    return problem ? refuse(problem) : await run(args, ask);
  } catch (error) {
    if (error instanceof Refusal) return { ...say(error.message), isError: true };
    if (error instanceof TypeError) throw error;
    return { ...say(String(error)), isError: true };
  }
}

const methods = {
  initialize({ capabilities: client }) {
    canAsk = Boolean(client?.elicitation);
    const capabilities = { tools: {}, resources: {}, prompts: {} };
    return { protocolVersion: "2025-11-25", capabilities, serverInfo: { name: "shop", version: "0.1.0" } };
  },
  ping: () => ({}),
  "tools/list": () => ({ tools: [...tools.values()].map(({ tool }) => tool) }),
  "tools/call": callTool,
  "resources/list": () => ({ resources }),
  "resources/templates/list": () => ({ resourceTemplates }),
  "resources/read": readResource,
  "prompts/list": () => ({ prompts }),
  "prompts/get": getPrompt,
};

async function receive({ id, method, params, result }) {
  if (method === undefined) return questions.get(id)?.(result);
  if (id === undefined) return;
  if (typeof method !== "string" || !Object.hasOwn(methods, method))
    return fail(id, -32601, "No such method.");
  try {
    send({ id, result: await methods[method](params ?? {}) });
  } catch (error) {
    const refused = method === "resources/read" ? -32002 : -32602;
    fail(id, error instanceof Refusal ? refused : -32603, error.message);
  }
}

for await (const line of createInterface({ input: process.stdin })) {
  try {
    receive({ ...JSON.parse(line) });
  } catch {
    fail(undefined, -32700, "The line is not JSON.");
  }
}
