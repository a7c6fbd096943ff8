// A host made of the official SDK's client: host.cjs BYTES (URL | COMMAND...).
// It prints what its calls return, and on stdio writes every byte that it receives to BYTES.
const { appendFileSync } = require("node:fs");
const sdk = (path) => require(`../../../frontend/node_modules/@modelcontextprotocol/sdk/dist/cjs/${path}.js`);
const [bytes, command, ...args] = process.argv.slice(2);

function transport() {
  if (command.endsWith("/sse")) return new (sdk("client/sse").SSEClientTransport)(new URL(command));
  if (command.startsWith("http:")) {
    const requestInit = { headers: { Authorization: "Bearer header-0123456789" } };
    return new (sdk("client/streamableHttp").StreamableHTTPClientTransport)(new URL(command), { requestInit });
  }
  const stdio = new (sdk("client/stdio").StdioClientTransport)({ command, args, env: process.env });
  const append = stdio._readBuffer.append.bind(stdio._readBuffer);
  stdio._readBuffer.append = (chunk) => {
    appendFileSync(bytes, chunk);
    append(chunk);
  };
  return stdio;
}

async function main() {
  const client = new (sdk("client/index").Client)({ name: "host", version: "1" }, { capabilities: { elicitation: {}, sampling: {} } });
  client.setRequestHandler(sdk("types").ElicitRequestSchema, () => ({ action: "accept", content: { name: "Sencha", check: true } }));
  client.setRequestHandler(sdk("types").CreateMessageRequestSchema, () => ({
    role: "assistant",
    model: "none",
    content: { type: "text", text: "Steep it briefly." },
  }));
  await client.connect(transport());
  const call = async (name, values, options) => console.log(JSON.stringify(await client.callTool({ name, arguments: values }, undefined, options)));
  await call("echo", { message: "café 🍵" });
  console.log((await client.listTools()).tools.map((tool) => tool.name).join(" "));
  await call("trigger-elicitation-request", {});
  await call("trigger-sampling-request", { prompt: "How long?" });
  await call("get-tiny-image", {});
  await call("trigger-long-running-operation", { duration: 0.02, steps: 2 }, { onprogress() {} });
  await client.close();
}

main().catch((error) => {
  console.error(error);
  process.exit(1);
});
