// Asks a question, and takes it back once the file named on the command line exists. The call stays open.
import { existsSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { notify, serve } from "./stdio.mjs";

serve("withdraws", {
  ask: {
    async run() {
      const params = { message: "Still there?", requestedSchema: { type: "object", properties: {} } };
      console.log(JSON.stringify({ jsonrpc: "2.0", id: "asked", method: "elicitation/create", params }));
      while (!existsSync(process.argv[2])) await sleep(20);
      await notify("notifications/cancelled", { requestId: "asked" });
      await new Promise(() => {});
    },
  },
});
