// A Chat Completions server that does what the last prompt says. Its arguments are a port, and a key to insist on.
import { createServer } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";

const [port, key] = process.argv.slice(2);
let isLimited = false;

const call = (name, args, index = 0) => ({
  index,
  id: `call-${index}-${Date.now()}`,
  type: "function",
  function: { name, arguments: args },
});

/** Gives the pieces of a reply, and returns why it has ended. */
async function* reply({ messages, tools = [] }) {
  const prompt = messages.findLast(({ role }) => role === "user").content;
  const [, verb, name, rest] = /^(\S*) ?(\S*) ?(.*)$/s.exec(prompt);
  const result = messages.at(-1).role === "tool" ? messages.at(-1).content : undefined;
  if (verb === "loop" || (["call", "twice"].includes(verb) && result === undefined)) {
    yield { reasoning_content: `The user wants ${name}.` };
    yield { tool_calls: verb === "twice" ? [call(name, rest), call(name, rest, 1)] : [call(name, rest)] };
    return "tool_calls";
  }
  if (verb === "clock") {
    for (let left = Number(name); left > 0; left--) {
      await sleep(25);
      yield { content: `@${Date.now()}${left % 25 === 0 ? "\n\n" : " "}` };
    }
  } else if (verb === "describe") {
    yield {
      content: tools.find((tool) => tool.function.name === name)?.function.description ?? "No such tool.",
    };
  } else {
    yield {
      content: result === undefined ? `You said: ${prompt}` : `The tool said: ${result.slice(0, 200)}`,
    };
  }
  if (verb === "hang") await new Promise(() => {});
  return { cut: "length", refuse: "content_filter" }[verb] ?? "stop";
}

createServer(async (request, response) => {
  const json = (status, body, headers) =>
    response.writeHead(status, { "Content-Type": "application/json", ...headers }).end(JSON.stringify(body));
  if (key && request.headers.authorization !== `Bearer ${key}`)
    return json(401, { error: { message: "Incorrect API key provided." } });
  if (request.url.endsWith("/models"))
    return json(200, { data: [{ id: "tiny:1b" }, { id: "org/Large-70B" }] });

  const body = JSON.parse(Buffer.concat(await request.toArray()));
  const prompt = body.messages.at(-1).content;
  if (prompt === "fail") return json(400, { error: { message: "The context is too long." } });
  isLimited = prompt === "busy" && !isLimited;
  if (isLimited) return json(429, { error: { message: "Slow down." } }, { "Retry-After": "20" });

  response.writeHead(200, { "Content-Type": "text/event-stream" });
  const send = (chunk) => response.write(`data: ${JSON.stringify({ model: body.model, ...chunk })}\n\n`);
  const pieces = reply(body);
  let next = await pieces.next();
  for (; !next.done; next = await pieces.next()) send({ choices: [{ index: 0, delta: next.value }] });
  send({ choices: [{ index: 0, delta: {}, finish_reason: next.value }] });
  send({ choices: [], usage: { prompt_tokens: 1200, completion_tokens: 34 } });
  response.end("data: [DONE]\n\n");
}).listen(Number(port), "127.0.0.1");
