// A server whose one resource changes whenever it has been read, and tells the `note` in the _meta of each read.
import { notify, serve } from "./stdio.mjs";

let reads = 0;

serve(
  "ticker",
  {},
  {
    initialize: () => ({
      protocolVersion: "2025-11-25",
      capabilities: { resources: { subscribe: true } },
      serverInfo: { name: "ticker", version: "1.0.0" },
    }),
    "resources/list": () => ({ resources: [{ uri: "ticker://reads", name: "Reads" }] }),
    "resources/templates/list": () => ({ resourceTemplates: [] }),
    "resources/subscribe": () => ({}),
    async "resources/read"({ uri, _meta }) {
      await notify("notifications/resources/updated", { uri });
      return { contents: [{ uri, text: `read ${++reads} with ${_meta?.note}` }] };
    },
  },
);
