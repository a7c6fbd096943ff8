// Reads a case a line, and writes for each the name of a TypeScript SDK that refuses it, or an empty line.
import { readFileSync, readdirSync } from "node:fs";

const packages = new URL("../../../frontend/node_modules/@modelcontextprotocol/", import.meta.url);
const load = (path) => import(new URL(path, packages));
const v1 = await load("sdk/dist/esm/types.js");
const v2 = await load("core/dist/index.mjs");
// The client keeps its codecs, one for each era, in a chunk that it does not export by name.
const chunk = await load(`client/dist/${readdirSync(new URL("client/dist/", packages)).find((name) => /^src-.*\.mjs$/.test(name))}`);
const codecFor = Object.values(chunk).find((value) => value?.name === "codecForVersion");

const results = {
  initialize: v1.InitializeResultSchema,
  ping: v1.EmptyResultSchema,
  "tools/list": v1.ListToolsResultSchema,
  "tools/call": v1.CallToolResultSchema,
  "prompts/list": v1.ListPromptsResultSchema,
  "prompts/get": v1.GetPromptResultSchema,
  "resources/list": v1.ListResourcesResultSchema,
  "resources/templates/list": v1.ListResourceTemplatesResultSchema,
  "resources/read": v1.ReadResourceResultSchema,
  "completion/complete": v1.CompleteResultSchema,
  "tasks/get": v1.GetTaskResultSchema,
  "tasks/cancel": v1.CancelTaskResultSchema,
  "tasks/list": v1.ListTasksResultSchema,
  "tasks/result": v1.CallToolResultSchema,
};
const fails = (schema, value) => !schema.safeParse(value).success;
const invalid = (outcome) => !outcome.ok && outcome.reason !== "not-in-era";

function v1Refuses({ method, asTask, message }) {
  if (fails(v1.JSONRPCMessageSchema, message)) return true;
  if (message.result) return fails(asTask ? v1.CreateTaskResultSchema : results[method], message.result);
  if (message.error) return false;
  return fails("id" in message ? v1.ServerRequestSchema : v1.ServerNotificationSchema, message);
}

function v2Refuses({ revision, method, asTask, message }) {
  const codec = codecFor(revision);
  if (fails(v2.JSONRPCMessageSchema, message)) return true;
  if (message.error || asTask) return false; // it has no tasks
  if (!message.result) return invalid("id" in message ? codec.validateRequest(message.method, message) : codec.validateNotification(message.method, message));
  const decoded = codec.decodeResult(method, message.result);
  if (decoded.kind === "input_required") {
    return Object.values(decoded.inputRequests).some((request) => !codec.validateInputRequest(request?.method, request).ok);
  }
  return decoded.kind === "invalid" || invalid(codec.validateResult(method, decoded.result));
}

const verdicts = readFileSync(0, "utf8")
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line))
  .map((each) => (each.revision < "2026" && v1Refuses(each) ? "TypeScript 1" : v2Refuses(each) ? "TypeScript 2" : ""));
console.log(verdicts.join("\n"));
