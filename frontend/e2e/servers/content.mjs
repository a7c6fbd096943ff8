// A server with a tool for each kind of result that the response pane has to show.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { notify, rpcError, serve, text } from "./stdio.mjs";

const base64 = (value) => Buffer.from(value).toString("base64");
const pixel =
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";

/** A second of silence, as 8-bit mono at 8 kHz. */
function silence() {
  const header = "52494646641f000057415645666d74201000000001000100401f0000401f00000100080064617461401f0000";
  return Buffer.concat([Buffer.from(header, "hex"), Buffer.alloc(8000, 0x80)]);
}

const markdown = `# Release notes

Faster **start-up** and a new \`--json\` flag. See [the guide](https://example.invalid/guide).

| Change | Effect |
|---|---|
| Cache | 2× quicker |

- <b id="raw-html">Not bold</b>
- [Not a link](javascript:void(0))
- ![Remote chart](https://example.invalid/chart.png)
`;

const order = {
  id: 7,
  customer: { name: "Corner Bakery", tags: ["wholesale", "weekly"] },
  paid: true,
  note: null,
};
const returning = (description, result) => ({ description, run: () => result });

serve("content-server", {
  kinds: returning("Returns one block of every kind.", {
    content: [
      text("Plain words, <i>kept</i> as text."),
      text(markdown),
      text('{"z":1.0,"id":9007199254740993}'),
      { type: "image", mimeType: "image/png", data: pixel },
      { type: "audio", mimeType: "audio/wav", data: base64(silence()) },
      {
        type: "resource",
        resource: { uri: "notes://today", mimeType: "text/plain", text: "Embedded words" },
      },
      {
        type: "resource",
        resource: { uri: "files://data.bin", mimeType: "application/zip", blob: base64("PK") },
      },
      {
        type: "resource_link",
        uri: "files://report.csv",
        name: "Quarterly report",
        description: "Sales by region",
      },
      { type: "hologram", depth: 3 },
    ],
  }),
  order: returning("Returns structured content beside a sentence.", {
    content: [text("Order 7 is paid.")],
    structuredContent: order,
  }),
  twin: returning("Returns the same data as text and as structured content.", {
    content: [text(JSON.stringify(order, null, 2))],
    structuredContent: order,
  }),
  many: returning("Returns 2,000 blocks.", {
    content: Array.from({ length: 2000 }, (_, i) =>
      text(i % 10 === 5 ? `{"block":${i + 1}}` : `Block ${i + 1}.`),
    ),
  }),
  tall: {
    description: "Returns an array that takes ten million rows.",
    run: () => ({ content: [text(`["first",${"0,".repeat(5e6)}"middle",${"0,".repeat(5e6)}"last"]`)] }),
  },
  nothing: returning("Returns no content.", { content: [] }),
  refuse: returning("Reports a tool error.", { content: [text("No such order.")], isError: true }),
  reject: {
    description: "Answers with a JSON-RPC error.",
    run: () => Promise.reject(rpcError(-32602, "The region is missing", { field: "region" })),
  },
  crash: {
    description: "Exits in the middle of the call, unless the marker file shows that it already has.",
    properties: { marker: { type: "string" } },
    required: ["marker"],
    run: async ({ marker }) => {
      if (existsSync(marker)) return { content: [text("Recovered.")] };
      writeFileSync(marker, "");
      await new Promise((written) => process.stderr.write("fatal: the database is locked\n", written));
      process.exit(3);
    },
  },
  relay: {
    description: "Logs each line that is added to a file, and never answers.",
    properties: { file: { type: "string" } },
    required: ["file"],
    run: async ({ file }) => {
      for (let sent = 0; ; await sleep(10)) {
        for (const data of readFileSync(file, "utf8").split("\n").slice(sent, -1)) {
          await notify("notifications/message", { level: "info", data });
          sent++;
        }
      }
    },
  },
  hold: {
    description: "Logs and reports progress, then waits until a file exists.",
    properties: { gate: { type: "string" } },
    required: ["gate"],
    run: async ({ gate }, { progressToken }) => {
      await notify("notifications/message", { level: "warning", data: "The cache is cold" });
      await notify("notifications/progress", { progressToken, progress: 1, total: 4, message: "Warming up" });
      while (!existsSync(gate)) await sleep(10);
      return { content: [text("Released.")] };
    },
  },
});
