// A server of inputs in shapes that nothing was tuned to. Each tool takes a `size` and starts its result with
// NAME_SIZE_OK. The arguments are the sizes, in bytes, of the schemas of further tools.
import { randomBytes } from "node:crypto";
import { crc32, deflateSync } from "node:zlib";
import { notify, serve, text } from "./stdio.mjs";

const times = (count, make) => Array.from({ length: count }, (_, i) => make(i));

function pngChunk(type, data) {
  const chunk = Buffer.concat([Buffer.alloc(4), Buffer.from(type), data, Buffer.alloc(4)]);
  chunk.writeUInt32BE(data.length);
  chunk.writeUInt32BE(crc32(chunk.subarray(4, -4)), chunk.length - 4);
  return chunk;
}

/** A square PNG of noise, of about this many bytes. */
function png(bytes) {
  const side = Math.ceil(Math.sqrt(bytes / 3));
  const stride = 1 + side * 3;
  const pixels = randomBytes(side * stride);
  // Each row starts with the number of its filter, and 0 is none.
  for (let row = 0; row < side; row++) pixels[row * stride] = 0;
  const header = Buffer.from([0, 0, 0, 0, 0, 0, 0, 0, 8, 2, 0, 0, 0]);
  header.writeUInt32BE(side);
  header.writeUInt32BE(side, 4);
  return Buffer.concat([
    Buffer.from("\x89PNG\r\n\x1a\n", "latin1"),
    pngChunk("IHDR", header),
    pngChunk("IDAT", deflateSync(pixels, { level: 0 })),
    pngChunk("IEND", Buffer.alloc(0)),
  ]);
}

let noise;

/** Writes this many bytes a second to stderr, in lines of 100, until it is called with 0. */
function shout(bytes) {
  clearInterval(noise);
  let line = 0;
  const write = () => {
    if (process.stderr.writableNeedDrain) return;
    const lines = times(Math.ceil(bytes / 10_000), () => `${`noise line ${++line} `.padEnd(99, "-")}\n`);
    process.stderr.write(lines.join(""));
  };
  if (bytes > 0) noise = setInterval(write, 10);
}

const tool = (name, description, content) => [
  name,
  {
    description,
    properties: { size: { type: "integer" } },
    required: ["size"],
    run: ({ size }) => ({ content: content(size, `${name.toUpperCase()}_${size}_OK`) }),
  },
];

const tools = Object.fromEntries([
  tool("echo", "Returns only the marker.", (_, marker) => [text(marker)]),
  tool("line", "Returns one line of plain text of this many bytes.", (size, marker) => [
    text(marker.padEnd(size, " a line that never ends")),
  ]),
  tool("nested", "Returns JSON this many levels deep.", (size, marker) => [
    text(`{"marker":"${marker}","in":${'{"in":'.repeat(size - 1)}0${"}".repeat(size)}`),
  ]),
  tool("image", "Returns a PNG of this many bytes.", (size, marker) => [
    text(marker),
    { type: "image", mimeType: "image/png", data: png(size).toString("base64") },
  ]),
  tool("blocks", "Returns this many content blocks: prose, JSON, links and images.", (size, marker) => {
    const picture = png(3000).toString("base64");
    const kinds = [
      (i) => text(i === 0 ? marker : `Block ${i} is a sentence of **prose**.`),
      (i) => text(JSON.stringify({ block: i, tags: ["alpha", "beta"] })),
      (i) => ({ type: "resource_link", uri: `odd://blocks/${i}`, name: `Block ${i}` }),
      () => ({ type: "image", mimeType: "image/png", data: picture }),
    ];
    return times(size, (i) => kinds[i % kinds.length](i));
  }),
  tool("stderr", "From now on, writes this many bytes a second to stderr.", (size, marker) => {
    shout(size);
    return [text(marker)];
  }),
  tool(
    "list",
    "From now on, lists this many more tools, each with a mistake and a change.",
    (size, marker) => {
      for (const name of Object.keys(tools)) if (name.startsWith("listed_")) delete tools[name];
      for (let i = 0; i < size; i++) {
        tools[`listed_${i}`] = { ...formTool(3), description: `One of ${size}.`, required: ["missing"] };
      }
      void notify("notifications/tools/list_changed");
      return [text(marker)];
    },
  ),
]);

const fieldKinds = [
  { type: "string" },
  { type: "integer", minimum: 0 },
  { type: "boolean" },
  { type: "string", enum: ["low", "medium", "high"] },
  { type: "array", items: { type: "string" } },
];

function formTool(fields) {
  const field = (i) => [
    `field_${i}`,
    { description: `What the tool does with value number ${i}.`, ...fieldKinds[i % fieldKinds.length] },
  ];
  const properties = Object.fromEntries(times(fields, field));
  return {
    description: `Takes ${fields} fields, and returns them.`,
    properties,
    required: ["field_0"],
    run: (input) => ({ content: [text(JSON.stringify(input))] }),
  };
}

for (const fields of [30, 300]) tools[`form_${fields}`] = formTool(fields);
// A field takes about 100 bytes.
for (const [i, bytes] of process.argv.slice(2).entries())
  tools[`schema_${i}`] = formTool(Math.ceil(bytes / 100));

serve("odd-server", tools);
