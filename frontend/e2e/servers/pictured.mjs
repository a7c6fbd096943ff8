// A server whose entries have icons of every sort. Its argument is a number of further tools.
import { serve, text } from "./stdio.mjs";

const drawing = (shapes, more) => ({
  src: `data:image/svg+xml;base64,${btoa(`<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 16 16">${shapes}</svg>`)}`,
  ...more,
});
const disc = (fill, more) => drawing(`<circle cx="8" cy="8" r="7" fill="${fill}"/>`, more);
const png =
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";
const tool = (name, ...icons) => ({ name, inputSchema: { type: "object", properties: {} }, icons });

const tools = [
  tool("themed", disc("#d9480f", { theme: "light" }), disc("#74c0fc", { theme: "dark" })),
  tool("plain"),
  tool("black_glyph", drawing('<path d="M2 14 8 2l6 12z" fill="none" stroke="#000" stroke-width="1.5"/>')),
  tool("raster", { src: `data:image/png;base64,${png}` }),
  tool("scripted", drawing("<script>1</script>")),
  tool("remote", { src: "https://icons.example/a.png" }),
  {
    ...tool("open"),
    inputSchema: { type: "object", properties: { inputs: { type: "object", properties: {} } } },
  },
  { ...tool("slow"), execution: { taskSupport: "optional" } },
  ...Array.from({ length: Number(process.argv[2] ?? 0) }, (_, n) =>
    tool(`tool_${n}`, disc(`hsl(${n * 7} 45% 55%)`)),
  ),
];
const icons = [disc("#7048e8")];

serve(
  "pictured",
  {},
  {
    initialize: () => ({
      protocolVersion: "2025-11-25",
      capabilities: { tools: {}, resources: {}, prompts: {} },
      serverInfo: { name: "pictured", version: "1.0.0", icons },
    }),
    "tools/list": () => ({ tools }),
    "tools/call": () => ({ content: [text("done")] }),
    "resources/list": () => ({ resources: [{ uri: "note://a", name: "note", icons }] }),
    "resources/templates/list": () => ({
      resourceTemplates: [{ uriTemplate: "note://{id}", name: "notes", icons }],
    }),
    "prompts/list": () => ({ prompts: [{ name: "greet", icons }] }),
  },
);
