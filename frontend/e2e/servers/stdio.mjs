// The least that makes an MCP server on stdio. It has no SDK, so it can send what an SDK would refuse to.
import { once } from "node:events";
import { createInterface } from "node:readline";

async function send(message) {
  if (!process.stdout.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`))
    await once(process.stdout, "drain");
}

export const notify = (method, params) => send({ method, params });
export const text = (value) => ({ type: "text", text: value });
export const rpcError = (code, message, data) => Object.assign(new Error(message), { code, data });

const answered = [];

/** Asks the client, and gives its result or its error. */
export const ask = (method, params) =>
  new Promise((resolve) => send({ id: answered.push(resolve) - 1, method, params }));

/** Serves tools given by name as `{ description, properties, required, outputSchema, annotations, _meta, run(arguments, meta) }`. */
export function serve(name, tools, otherMethods = {}) {
  const methods = {
    initialize: () => ({
      protocolVersion: "2025-11-25",
      capabilities: { tools: {}, logging: {} },
      serverInfo: { name, version: "1.0.0" },
    }),
    ping: () => ({}),
    "logging/setLevel": () => ({}),
    "tools/list": () => ({
      tools: Object.entries(tools).map(
        ([name, { description, properties = {}, required, outputSchema, annotations, _meta }]) => ({
          name,
          description,
          inputSchema: { type: "object", properties, required },
          outputSchema,
          annotations,
          _meta,
        }),
      ),
    }),
    "tools/call": (params) => {
      if (!Object.hasOwn(tools, params.name)) throw rpcError(-32602, `Unknown tool: ${params.name}`);
      return tools[params.name].run(params.arguments ?? {}, params._meta ?? {});
    },
    ...otherMethods,
  };
  process.stdout.on("error", () => process.exit()).setMaxListeners(0);
  createInterface({ input: process.stdin })
    .on("close", () => process.exit())
    .on("line", async (line) => {
      const { id, method, params, result, error } = JSON.parse(line);
      if (!method) answered[id]?.(result ?? error);
      if (id === undefined || !method) return;
      try {
        if (!Object.hasOwn(methods, method)) throw rpcError(-32601, "Method not found");
        await send({ id, result: await methods[method](params) });
      } catch ({ code = -32603, message, data }) {
        await send({ id, error: { code, message, data } });
      }
    });
}
