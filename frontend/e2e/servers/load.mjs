// A server for load tests. Its argument is the number of tools to add after echo, blob and flood.
import { notify, serve, text } from "./stdio.mjs";

/** Compact JSON of exactly `bytes` bytes: a marker, rows of about 90 bytes, and padding. */
function blob(bytes) {
  const wrap = (rows, pad) => `{"marker":"BLOB_${bytes}_OK","rows":[${rows}],"pad":"${pad}"}`;
  const rows = [];
  let room = bytes - wrap("", "").length;
  for (let id = 0; ; id++) {
    const score = ((id * 37) % 1000) / 10;
    const record = { id, name: `row-${id}`, active: id % 2 === 0, score, tags: ["alpha", "beta"] };
    const row = (id ? "," : "") + JSON.stringify(record);
    if (row.length > room) return wrap(rows.join(""), "x".repeat(Math.max(0, room)));
    rows.push(row);
    room -= row.length;
  }
}

const tool = (description, field, type, answer) => ({
  description,
  properties: { [field]: { type } },
  required: [field],
  run: async (input) => ({ content: [text(await answer(input[field]))] }),
});

const tools = {
  echo: tool("Returns the message.", "message", "string", (message) => `ECHO:${message}`),
  blob: tool("Returns one text block holding JSON of exactly this many bytes.", "bytes", "integer", blob),
  flood: tool("Sends this many log notifications, then the result.", "count", "integer", async (count) => {
    for (let line = 1; line <= count; line++) {
      await notify("notifications/message", {
        level: "info",
        logger: "flood",
        data: `flood line ${line} of ${count}`,
      });
    }
    return `FLOOD_${count}_DONE`;
  }),
};

for (let i = 0; i < Number(process.argv[2] ?? 0); i++) {
  tools[`tool_${String(i).padStart(5, "0")}`] = {
    description: `Generated tool number ${i}. Looks up records by query and returns the matches.`,
    properties: {
      query: { type: "string", description: "What to look for" },
      limit: { type: "integer", description: "Most rows to return", default: 10 },
      order: { type: "string", enum: ["asc", "desc"] },
    },
    required: ["query"],
    run: (input) => ({ content: [text(JSON.stringify(input))] }),
  };
}

serve("load-server", tools);
