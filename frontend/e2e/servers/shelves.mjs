// A server with a template to subscribe to, whose list of tools fails: at once, or with the argument "later" on its second page.
import { rpcError, serve } from "./stdio.mjs";

serve(
  "shelves",
  {},
  {
    initialize: () => ({
      protocolVersion: "2025-11-25",
      capabilities: { tools: {}, resources: { subscribe: true } },
      serverInfo: { name: "shelves", version: "1.0.0" },
    }),
    "tools/list"(params) {
      if (process.argv[2] !== "later" || params?.cursor) throw rpcError(-32603, "the index is down");
      return { tools: [{ name: "count", inputSchema: { type: "object" } }], nextCursor: "2" };
    },
    "resources/list": () => ({ resources: [] }),
    "resources/templates/list": () => ({
      resourceTemplates: [{ uriTemplate: "shelf://{row}", name: "Shelf" }],
    }),
    "resources/read": ({ uri }) => ({ contents: [{ uri, text: `Holds ${uri}` }] }),
    "resources/subscribe": () => ({}),
    "resources/unsubscribe": () => ({}),
  },
);
