// An MCP server that takes only its issuer's tokens. Its argument is JSON: {port, lifetime, clients}.
import { verify } from "node:crypto";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { serveIssuer, verificationKey } from "./issuer.mjs";
import { text } from "./stdio.mjs";

const { port, ...settings } = JSON.parse(process.argv[2]);
const origin = `http://127.0.0.1:${port}`;
const resource = `${origin}/mcp`;
const issuer = `${origin}/tenants/notes`;
const metadataPath = "/.well-known/oauth-protected-resource/mcp";

const scopeOfTool = { whoami: "notes:read", write_note: "notes:write", tidy: "notes:read" };
const scopeOfMethod = { "tasks/get": "notes:tasks" };

const began = new Date().toISOString();
const task = {
  taskId: "1",
  status: "working",
  createdAt: began,
  lastUpdatedAt: began,
  ttlMs: null,
  pollIntervalMs: 20,
};

const methods = {
  "server/discover": () => ({
    supportedVersions: ["2026-07-28"],
    capabilities: { tools: {} },
    _meta: { "io.modelcontextprotocol/serverInfo": { name: "notes", version: "1.0.0" } },
  }),
  "tools/list": () => ({
    tools: Object.keys(scopeOfTool).map((name) => ({ name, inputSchema: { type: "object" } })),
  }),
  "tools/call": ({ name, arguments: given }, { sub, scope }) =>
    name === "tidy"
      ? { resultType: "task", ...task }
      : { content: [text(`${name} ran for ${sub} with ${scope}`), text(`Given: ${given?.note}`)] },
};

function claimsOf(authorization = "") {
  const [header, payload, signature = ""] = authorization.replace("Bearer ", "").split(".");
  if (
    !verify(
      "sha256",
      Buffer.from(`${header}.${payload}`),
      verificationKey,
      Buffer.from(signature, "base64url"),
    )
  )
    return;
  const claims = JSON.parse(Buffer.from(payload, "base64url"));
  if (claims.iss === issuer && claims.aud === resource && claims.exp * 1000 > Date.now()) return claims;
}

const send = (response, body) =>
  response.setHeader("Content-Type", "application/json").end(JSON.stringify(body));

async function serveMcp(request, response) {
  if (request.method !== "POST") return response.writeHead(405).end();
  const { id, method, params } = await json(request);
  const scope = method === "tools/call" ? scopeOfTool[params.name] : (scopeOfMethod[method] ?? "notes:read");
  const challenge = `Bearer resource_metadata="${origin}${metadataPath}", scope="${scope}"`;
  const claims = claimsOf(request.headers.authorization);
  if (!claims) return response.writeHead(401, { "WWW-Authenticate": challenge }).end();
  if (!claims.scope.split(" ").includes(scope))
    return response.writeHead(403, { "WWW-Authenticate": `${challenge}, error="insufficient_scope"` }).end();
  const outcome = Object.hasOwn(methods, method)
    ? { result: { resultType: "complete", ...methods[method](params, claims) } }
    : { error: { code: -32601, message: "Method not found" } };
  send(response, { jsonrpc: "2.0", id, ...outcome });
}

const authorize = serveIssuer({ issuer, resource, ...settings });

createServer((request, response) => {
  if (request.url === "/mcp") return serveMcp(request, response);
  if (request.url === metadataPath) return send(response, { resource, authorization_servers: [issuer] });
  if (`${origin}${request.url}`.startsWith(`${issuer}/`)) return authorize(request, response);
  response.writeHead(404).end();
}).listen(port, "127.0.0.1");
