// A 2026-07-28 server on the port given, for what server-everything lacks. Most tools return what the client sent them.
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { text } from "./stdio.mjs";

const object = (properties = {}, required = []) => ({ type: "object", properties, required });
const echo = (value) => ({ resultType: "complete", content: [text(JSON.stringify(value))] });

const asks = (request) => (params) =>
  params.inputResponses
    ? echo(params.inputResponses.only)
    : { resultType: "input_required", inputRequests: { only: request(params.arguments) } };

const tools = {
  sign_in: {
    inputSchema: object({ url: { type: "string" } }, ["url"]),
    call: asks(({ url }) => ({
      method: "elicitation/create",
      params: { mode: "url", url, message: "Sign in to link your account." },
    })),
  },
  plan_trip: {
    inputSchema: object(),
    call: asks(() => ({
      method: "sampling/createMessage",
      params: {
        maxTokens: 200,
        messages: [
          { role: "user", content: text("Is it warmer in Paris or in Oslo?") },
          {
            role: "assistant",
            content: [{ type: "tool_use", id: "1", name: "weather", input: { city: "Paris" } }],
          },
          { role: "user", content: [{ type: "tool_result", toolUseId: "1", content: [text("18 °C")] }] },
        ],
        tools: [
          {
            name: "weather",
            description: "Today's weather",
            inputSchema: object({ city: { type: "string" } }, ["city"]),
          },
        ],
      },
    })),
  },
  show_meta: { inputSchema: object(), call: (params) => echo({ trace: params._meta.trace ?? "none" }) },
  report: { inputSchema: object(), execution: { taskSupport: "optional" }, call: () => echo({ done: true }) },
  links: {
    inputSchema: object(),
    call: () => ({ resultType: "complete", content: [text("The manual is at https://docs.example/start.")] }),
  },
  bad_header: {
    inputSchema: object({ region: { type: "string", "x-mcp-header": "Not A Token" } }),
    call: () => echo({ called: "regardless" }),
  },
};

const methods = {
  "server/discover": () => ({
    supportedVersions: ["2026-07-28"],
    capabilities: { tools: {} },
    _meta: { "io.modelcontextprotocol/serverInfo": { name: "modern", version: "1.0.0" } },
  }),
  "tools/list": () => ({
    tools: Object.entries(tools).map(([name, { inputSchema, execution }]) => ({
      name,
      inputSchema,
      execution,
    })),
  }),
  "tools/call": (params) => tools[params.name].call(params),
};

function reply({ id, method, params }) {
  const outcome = Object.hasOwn(methods, method)
    ? { result: { resultType: "complete", ...methods[method](params) } }
    : { error: { code: -32601, message: "Method not found" } };
  return JSON.stringify({ jsonrpc: "2.0", id, ...outcome });
}

createServer(async (request, response) => {
  if (request.method !== "POST") return response.writeHead(405).end();
  response.writeHead(200, { "Content-Type": "application/json" }).end(reply(await json(request)));
}).listen(Number(process.argv[2]), "127.0.0.1");
