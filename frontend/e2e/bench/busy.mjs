// Loaded ahead of a server: as that ends, writes to the file `busy` in HOME what share of a core it used, in
// per cent, from its first input to its last.
import { writeFileSync } from "node:fs";
import { join } from "node:path";

let first;
let lastAt;
// Listening for data any sooner would take it from the server.
process.stdin.once("resume", () =>
  process.stdin.on("data", () => {
    lastAt = performance.now();
    first ??= { at: lastAt, usage: process.cpuUsage() };
  }),
);
process.on("exit", () => {
  const { user, system } = process.cpuUsage(first.usage);
  writeFileSync(join(process.env.HOME, "busy"), String((user + system) / 10 / (lastAt - first.at)));
});
