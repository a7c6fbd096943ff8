// A server whose replies pass every limit. With the argument "http" it answers
// in event streams and prints its URL; otherwise it serves stdio.
const { createServer } = require("node:http");
const { createInterface } = require("node:readline");
const { Readable } = require("node:stream");
const { text } = require("node:stream/consumers");

function* reply({ id, method, params }, before, after) {
  yield `${before}{"jsonrpc":"2.0","id":${id},"result":`;
  if (method === "endless") {
    yield '{"text":"';
    for (const piece = Buffer.alloc(1 << 20, "x"); ; ) yield piece;
  } else if (method === "deep") {
    yield `${"[".repeat(1e6)}${"]".repeat(1e6)}`;
  } else if (method === "tools/list") {
    yield JSON.stringify({ tools: [], nextCursor: String(Number(params.cursor ?? 0) + 1) });
  } else {
    yield JSON.stringify({ supportedVersions: ["2026-07-28"], capabilities: { tools: {} } });
  }
  yield `}${after}`;
}

function answer(body, out, before, after, end) {
  const message = JSON.parse(body);
  const pieces = reply(message, before, after);
  if (message.method === "endless") Readable.from(pieces).pipe(out);
  else out[end]([...pieces].join(""));
}

if (process.argv[2] === "http") {
  const http = createServer(async (request, response) => {
    response.setHeader("Content-Type", "text/event-stream");
    answer(await text(request), response, "data: ", "\n\n", "end");
  });
  http.listen(0, "127.0.0.1", () => console.log(`http://127.0.0.1:${http.address().port}/mcp`));
} else {
  createInterface({ input: process.stdin })
    .on("line", (line) => answer(line, process.stdout, "", "\n", "write"))
    .on("close", () => process.exit());
}
