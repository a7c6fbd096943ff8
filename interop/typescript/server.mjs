// The suite's server on the TypeScript SDK.
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { toNodeHandler } from "@modelcontextprotocol/node";
import {
  createMcpHandler,
  inputRequired,
  inputResponse,
  isLegacyRequest,
  McpServer,
  WebStandardStreamableHTTPServerTransport,
} from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { z } from "zod";

const Order = z.object({
  sku: z.string().regex(/^[A-Z]{3}-[0-9]{3}$/),
  quantity: z.int().min(5).max(99),
  size: z.enum(["small", "large"]),
  to: z.object({ city: z.string(), floor: z.int().nullish() }),
  tags: z.array(z.string()),
  extras: z.record(z.string(), z.number()),
  note: z.string().nullish(),
});
const Receipt = z.object({ sku: z.string(), quantity: z.int() });
const Payment = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("card"), expires: z.iso.date() }),
  z.object({ kind: z.literal("voucher"), code: z.string() }),
]);
const Category = z.object({ name: z.string(), children: z.array(z.lazy(() => Category)) });
const LibraryTypes = z.object({
  at: z.iso.datetime(),
  opens: z.iso.time(),
  lasts: z.iso.duration(),
  id: z.uuid(),
  timedId: z.uuidv7(),
  ulid: z.ulid(),
  email: z.email(),
  site: z.url(),
  host: z.hostname(),
  phone: z.e164(),
  ipv4: z.ipv4(),
  ipv6: z.ipv6(),
  network: z.cidrv4(),
  blob: z.base64(),
  prefixed: z.string().startsWith("tea-").endsWith(".md").min(12),
  price: z.number().positive().multipleOf(0.05),
  pair: z.tuple([z.int(), z.string()]),
  bySize: z.record(Order.shape.size, z.int()),
  both: z.intersection(z.object({ a: z.int() }), z.object({ b: z.int() })),
  anything: z.json(),
  either: z.union([z.int(), z.string()]),
});
const Signature = z.object({ name: z.string(), copies: z.int().default(2) });

const say = (text) => ({ content: [{ type: "text", text }] });
const ask = (question) => inputRequired({ inputRequests: { question } });
const answerIn = (ctx) => inputResponse(ctx.mcpReq.inputResponses, "question");
let cancellations = 0;

function newServer() {
  const server = new McpServer({ name: "typescript", version: "1" });
  server.registerTool(
    "order",
    { description: "Takes the common kinds of field.", inputSchema: Order, outputSchema: Receipt },
    ({ sku, quantity }) => ({
      ...say(JSON.stringify({ sku, quantity })),
      structuredContent: { sku, quantity },
    }),
  );
  server.registerTool(
    "pay",
    { description: "Takes a tagged union.", inputSchema: z.object({ by: Payment }) },
    ({ by }) => say(by.kind),
  );
  server.registerTool(
    "shelve",
    { description: "Takes a recursive type.", inputSchema: z.object({ category: Category }) },
    ({ category }) => say(category.name),
  );
  server.registerTool(
    "parse",
    { description: "Takes the library's own types.", inputSchema: z.object({ values: LibraryTypes }) },
    () => say("parsed"),
  );
  server.registerTool("sign", { description: "Asks the user to fill in a form." }, (ctx) => {
    const { kind, action, content } = answerIn(ctx);
    if (kind === "missing")
      return ask(inputRequired.elicit({ message: "Who signs?", requestedSchema: Signature }));
    return say(content ? `${content.name} ${content.copies}` : action);
  });
  server.registerTool("draft", { description: "Asks the client's model for a reply." }, (ctx) => {
    const { result } = answerIn(ctx);
    if (result) return say(result.content.text);
    const messages = [{ role: "user", content: { type: "text", text: "Name a tea." } }];
    return ask(inputRequired.createMessage({ messages, maxTokens: 9 }));
  });
  server.registerTool(
    "hold",
    { description: "Reports progress, and waits to be cancelled." },
    async ({ mcpReq }) => {
      const aborted = once(mcpReq.signal, "abort");
      const params = { progressToken: mcpReq._meta.progressToken, progress: 1, total: 2, message: "holding" };
      await mcpReq.notify({ method: "notifications/progress", params });
      await aborted;
      cancellations++;
      return say("cancelled");
    },
  );
  server.registerTool("cancelled", { description: "Counts the calls that were cancelled." }, () =>
    say(String(cancellations)),
  );
  return server;
}

// Older clients get sessions, without which they can be neither asked nor heard cancelling.
const sessions = new Map();

async function sessionOf(request) {
  const known = sessions.get(request.headers.get("mcp-session-id"));
  if (known) return known;
  const transport = new WebStandardStreamableHTTPServerTransport({
    sessionIdGenerator: randomUUID,
    onsessioninitialized: (id) => sessions.set(id, transport),
  });
  await newServer().connect(transport);
  return transport;
}

if (process.argv.includes("http")) {
  const modern = createMcpHandler(newServer, { legacy: "reject" });
  const fetch = async (request) =>
    (await isLegacyRequest(request))
      ? (await sessionOf(request)).handleRequest(request)
      : modern.fetch(request);
  const listener = createServer(toNodeHandler({ fetch }));
  listener.listen(0, "127.0.0.1", () => console.log(`http://127.0.0.1:${listener.address().port}`));
} else {
  serveStdio(newServer);
}
