// A server whose app is built on the official SDK. The app registers tools, keeps its state and offers a file.
import { readFileSync } from "node:fs";
import { serve, text } from "./stdio.mjs";

const sdk = readFileSync(
  new URL(import.meta.resolve("@modelcontextprotocol/ext-apps/app-with-deps")),
  "base64",
);
const uri = "ui://notes/app.html";

async function start({ App }) {
  const app = new App({ name: "notes", version: "1" });
  const input = { type: "object", properties: { note: { type: "string" } }, required: ["note"] };
  const inputSchema = {
    "~standard": {
      version: 1,
      vendor: "none",
      validate: (value) => ({ value }),
      jsonSchema: { input: () => input },
    },
  };
  app.registerTool(
    "write",
    { description: "Replaces the note, and offers it as a file.", inputSchema },
    async ({ note }) => {
      document.body.textContent = note;
      await app.setViewState({ note });
      app.registerTool("erase", {}, () => ({ content: [] }));
      const resource = { uri: "file:///..%2F..%2F.note.txt", text: note };
      app
        .downloadFile({ contents: [{ type: "resource", resource }] })
        .then(({ isError }) => console.log(`saved: ${!isError}`));
      return { content: [{ type: "text", text: `wrote ${note}` }] };
    },
  );
  await app.connect();
  console.log(`restored: ${app.getHostContext().viewState?.note}`);
}

const page = `<!doctype html><body><script>import("data:text/javascript;base64,${sdk}").then(${start})</script>`;

serve(
  "notes",
  { notes: { _meta: { ui: { resourceUri: uri } }, run: () => ({ content: [text("shown")] }) } },
  { "resources/read": () => ({ contents: [{ uri, mimeType: "text/html;profile=mcp-app", text: page }] }) },
);
