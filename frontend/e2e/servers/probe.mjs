// A server whose app tries each way out of its frame. Its arguments are a declared and an undeclared origin.
import { readFileSync } from "node:fs";
import { serve, text } from "./stdio.mjs";

const [declared, undeclared] = process.argv.slice(2);
const uri = "ui://probe/app.html";
const page = readFileSync(new URL("probe.html", import.meta.url), "utf8");
let release = () => {};

serve(
  "probe",
  {
    // It ends only when its app calls `release`, which a queue would never let happen.
    probe: {
      _meta: { ui: { resourceUri: uri } },
      properties: { attempt: { type: "string" } },
      run: () => new Promise((resolve) => (release = () => resolve({ content: [text("released")] }))),
    },
    release: { _meta: { ui: { visibility: ["app"] } }, run: () => release() ?? { content: [] } },
    for_models: { _meta: { ui: { visibility: ["model"] } }, run: () => ({ content: [text("reached")] }) },
  },
  {
    "resources/read": () => ({
      contents: [
        {
          uri,
          mimeType: "text/html;profile=mcp-app",
          text: page.replace("ORIGINS", JSON.stringify({ declared, undeclared })),
          _meta: {
            ui: {
              csp: {
                connectDomains: [
                  declared,
                  "wails://wails",
                  "wails:",
                  "*",
                  "http://*.localhost",
                  "http://a; connect-src *",
                ],
                frameDomains: [declared],
              },
            },
          },
        },
      ],
    }),
  },
);
