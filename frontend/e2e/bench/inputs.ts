// Inputs of any size for the scenarios. Each function returns the text of a file.

const range = (count: number) => Array.from({ length: count }, (_, index) => index);

/** A host's config. Its commands and hosts are made up: import them, and never connect. */
export function hostConfig(servers: number): string {
  const entry = (index: number) =>
    index % 2
      ? { url: `https://mcp-${index}.invalid/mcp`, headers: { "X-Team": `team-${index}` } }
      : { command: `made-up-server-${index}`, args: ["--root", `/srv/${index}`], env: { LOG_LEVEL: "info" } };
  const entries = range(servers).map((index) => [`server-${index}`, entry(index)]);
  return JSON.stringify({ mcpServers: Object.fromEntries(entries) }, null, 2);
}

/** A flow of `echo` calls on the load server, each fed by the one before it. */
export function flow(steps: number, server = "load"): string {
  const step = (index: number) => `  - id: step${index}
    server: ${server}
    tool: echo
    args:
      message: ${index ? `\${{ $size${index - 1} | tostring }}` : "first"}
    expect:
      - .result.content[0].text | startswith("ECHO:")
    capture:
      size${index}: .result.content[0].text | length
`;
  return `version: 1\nsteps:\n${range(steps).map(step).join("")}`;
}

/** An object schema with this many fields, of six kinds in turn. */
export function schema(fields: number) {
  const kinds = [
    { type: "string" },
    { type: "integer", minimum: 0, default: 10 },
    { type: "boolean" },
    { type: "string", enum: ["low", "medium", "high"] },
    { type: "array", items: { type: "string" } },
    { type: "object", properties: { from: { type: "string", format: "date" }, days: { type: "number" } } },
  ];
  const field = (index: number) => [
    `field_${index}`,
    { ...kinds[index % kinds.length], description: `What field number ${index} means.` },
  ];
  return { type: "object", properties: Object.fromEntries(range(fields).map(field)), required: ["field_0"] };
}

/** JSON with this many rows. Another `edition` differs in every seventh. */
export function rows(count: number, edition = 0): string {
  const row = (id: number) => ({
    id,
    name: `row-${id}`,
    score: id % 7 ? id : id + edition,
    tags: ["a", "b"],
  });
  return JSON.stringify({ rows: range(count).map(row) });
}

/** The request and the result of the call at `index` in `recording`. */
export function echoCall(index: number) {
  const message = `order ${index} for customer${index % 97}`;
  return { arguments: { message }, text: `ECHO:${message}` };
}

/**
 * A recording of this many `echo` calls on a server named "recorded", for `history open` and `mock`.
 * `text` gives each result, in place of the echo.
 */
export function recording(calls: number, text = (index: number) => echoCall(index).text): string {
  const server = "recorded";
  const start = Date.UTC(2026, 0, 1);
  const at = (index: number) => new Date(start + index * 1000).toISOString();
  const exchange = (owner: object, id: number, method: string, params: object, result: object) => {
    const frame = { type: "frame", ...owner, at: at(id), method, rpcId: String(id) };
    const body = (members: object) => JSON.stringify({ jsonrpc: "2.0", id, ...members });
    const reply = "call" in owner ? "result" : undefined;
    return [
      { ...frame, direction: "out", kind: "request", body: body({ method, params }) },
      { ...frame, direction: "in", kind: "result", reply, body: body({ result }) },
    ];
  };
  const call = (index: number) => {
    const id = index + 3;
    const params = { name: "echo", arguments: echoCall(index).arguments };
    const what = { server, source: "cli", method: "tools/call", name: "echo" };
    const how = { arguments: JSON.stringify(params.arguments), outcome: "ok", startedAt: at(id) };
    return [
      { type: "call", id, ...what, ...how, durationUs: 900 },
      ...exchange({ call: id }, id, "tools/call", params, { content: [{ type: "text", text: text(index) }] }),
    ];
  };
  const info = { protocolVersion: "2025-11-25", capabilities: { tools: {} }, serverInfo: { name: server } };
  const echo = { name: "echo", inputSchema: { type: "object", properties: { message: { type: "string" } } } };
  const lines = [
    { type: "recording", version: 1, patchbay: "bench" },
    ...exchange({ server }, 1, "initialize", {}, info),
    ...exchange({ server }, 2, "tools/list", {}, { tools: [echo] }),
    ...range(calls).flatMap(call),
  ];
  return lines.map((line) => `${JSON.stringify(line)}\n`).join("");
}
