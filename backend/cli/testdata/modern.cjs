// A server on the official TypeScript SDK that speaks 2026-07-28 and nothing older.
// With the argument "http" it prints its URL; otherwise it serves stdio.
const { createServer } = require("node:http");
const { createRequire } = require("node:module");

const load = createRequire(`${__dirname}/../../../frontend/`);
const { McpServer, acceptedContent, createMcpHandler, fromJsonSchema, inputRequired, inputResponse } = load(
  "@modelcontextprotocol/server",
);

const text = (value) => ({ content: [{ type: "text", text: value }] });
const object = (properties) => ({ type: "object", properties });
let count = 0;

// Asks for two fields, a round each, and carries the first in the request's state.
function afterTwoRounds(finish) {
  const ask = (field, requestState) =>
    inputRequired({
      requestState,
      inputRequests: {
        [field]: inputRequired.elicit({ message: `Your ${field}?`, requestedSchema: object({ [field]: { type: "string" } }) }),
      },
    });
  return (...args) => {
    const { inputResponses, requestState } = args.at(-1).mcpReq;
    const name = acceptedContent(inputResponses, "name")?.name ?? requestState();
    const city = acceptedContent(inputResponses, "city")?.city;
    if (!name) return ask("name");
    return city ? finish(`${name} of ${city}`) : ask("city", name);
  };
}

// Asks one question, and returns its answer as JSON.
const echoing = (question) => (context) => {
  const answer = inputResponse(context.mcpReq.inputResponses, "only");
  return answer.kind === "missing" ? inputRequired({ inputRequests: { only: question } }) : text(JSON.stringify(answer));
};

function build() {
  const server = new McpServer({ name: "modern", version: "1" }, { capabilities: { resources: { subscribe: true } } });
  server.registerTool("greet", {}, afterTwoRounds(text));
  server.registerPrompt(
    "greeting",
    {},
    afterTwoRounds((who) => ({ messages: [{ role: "user", content: text(who).content[0] }] })),
  );
  server.registerResource(
    "card",
    "test://card",
    {},
    afterTwoRounds((who) => ({ contents: [{ uri: "test://card", text: who }] })),
  );
  server.registerResource("count", "test://count", {}, () => ({ contents: [{ uri: "test://count", text: `count ${count}` }] }));
  server.registerTool("roots", {}, echoing(inputRequired.listRoots()));
  server.registerTool("visit", {}, echoing(inputRequired.elicitUrl({ message: "Sign here.", url: "https://xn--pple-43d.invalid/sign?a=1" })));
  server.registerTool(
    "forecast",
    {},
    echoing(
      inputRequired.createMessage({
        messages: [{ role: "user", content: text("Will it rain?").content[0] }],
        maxTokens: 10,
        tools: [{ name: "weather", description: "Look it up.", inputSchema: object({ days: { type: "integer" } }) }],
      }),
    ),
  );
  // Over HTTP the SDK refuses a call whose Mcp-Param-Region differs from its argument.
  server.registerTool(
    "route",
    { inputSchema: fromJsonSchema(object({ region: { type: "string", "x-mcp-header": "Region" } })) },
    ({ region }, context) => text(`${region} ${context.mcpReq._meta?.trace}`),
  );
  return server;
}

function tick(announce) {
  setInterval(() => {
    count++;
    announce("test://count");
  }, 50).unref();
}

if (process.argv[2] === "http") {
  const handler = createMcpHandler(build, { legacy: "reject" });
  tick((uri) => handler.notify.resourceUpdated(uri));
  const http = createServer(load("@modelcontextprotocol/node").toNodeHandler(handler));
  http.listen(0, "127.0.0.1", () => console.log(`http://127.0.0.1:${http.address().port}/mcp`));
} else {
  load("@modelcontextprotocol/server/stdio").serveStdio(
    () => {
      const server = build();
      tick((uri) => server.isConnected() && server.server.sendResourceUpdated({ uri }));
      return server;
    },
    { legacy: "reject" },
  );
}
