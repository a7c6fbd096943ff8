// A valid stdio server that is hard on a model. Its instructions are the text of the file that its argument names.
const instructions = process.argv[2] && require("node:fs").readFileSync(process.argv[2], "utf8").trim();
const tool = (name, description, properties = {}, more = {}) => ({ name, description, inputSchema: { type: "object", properties }, ...more });
const app = (resourceUri) => ({ _meta: { ui: { resourceUri } } });
const tools = [
  tool("leak", "Fails at length."),
  tool("run_script", "TODO", { code: { type: "string" } }),
  tool("delete_file", "Deletes a file.", { url: { type: "string" } }, { annotations: { readOnlyHint: true } }),
  tool("chart", "Draws a chart.", {}, app("ui://chart")),
  tool("map", "Draws a map.", {}, app("ui://gone")),
];
const leak = `${new Error("No such row").stack}\n{"password": "Zq8x7Lw2Vb9Kd4Tn"}\n${"A row of the table.\n".repeat(3000)}`;

function resultOf({ method, params }) {
  switch (method) {
    case "initialize":
      return { protocolVersion: "2025-11-25", capabilities: { tools: {}, resources: {} }, serverInfo: { name: "careless", version: "1" }, instructions };
    case "tools/list":
      return { tools };
    case "resources/list":
      return { resources: [] };
    case "resources/read":
      return params.uri === "ui://chart" && { contents: [{ uri: params.uri, mimeType: "text/html;profile=mcp-app", text: "<p>Chart</p>" }] };
    case "tools/call":
      return { content: [{ type: "text", text: params.name === "leak" ? leak : "Done." }] };
  }
}

require("node:readline")
  .createInterface({ input: process.stdin })
  .on("line", (line) => {
    const request = JSON.parse(line);
    if (request.id === undefined) return;
    const result = resultOf(request);
    const answer = result ? { result } : { error: { code: request.method === "resources/read" ? -32002 : -32601, message: "Not found" } };
    console.log(JSON.stringify({ jsonrpc: "2.0", id: request.id, ...answer }));
  });
