// Has the awkward corners of forms and results. It fails to start while the file given as its argument exists.
import { existsSync } from "node:fs";
import { serve, text } from "./stdio.mjs";

if (existsSync(process.argv[2])) {
  process.stderr.write("\x1b[31mSyntaxError\x1b[0m: missing )");
  process.exit(1);
}

const integer = { type: "integer" };
const blob = Buffer.from("Dear diary,\nall is well.").toString("base64");

serve(
  "corners",
  {
    plot: {
      description: "Repeats its arguments.",
      properties: {
        at: { type: "array", prefixItems: [integer, integer], items: false },
        scale: { type: "number" },
      },
      required: ["at"],
      run: (given) => ({ content: [text(`got ${JSON.stringify(given)}`)] }),
    },
    story: {
      run: () => ({
        content: [text(JSON.stringify({ book: { story: `${"Once upon a time. ".repeat(12)}The end` } }))],
      }),
    },
    diary: {
      run() {
        process.stderr.write("\x1b[33mWARN\x1b[0m out of ink");
        return {
          isError: true,
          content: [{ type: "resource", resource: { uri: "a:diary", mimeType: "text/plain", blob } }],
        };
      },
    },
  },
  {
    initialize: () => ({
      protocolVersion: "2025-11-25",
      capabilities: { tools: {}, prompts: {}, completions: {} },
      serverInfo: { name: "corners", version: "1.0.0" },
    }),
    "prompts/list": () => ({
      prompts: [{ name: "greet", description: "Greets.", arguments: [{ name: "who" }] }],
    }),
    "completion/complete": () => ({ completion: { values: ["Ada"] } }),
  },
);
