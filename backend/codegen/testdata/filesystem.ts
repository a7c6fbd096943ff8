import { resolve } from "node:path";
import { bind, ToolError } from "./bind.js";
import { client } from "./connect.js";

const { fs } = bind({ fs: client });
const path = resolve("note.txt");
await fs.writeFile({ path, content: "first\nsecond\n" });
const { content } = await fs.readTextFile({ path, head: 1 });
console.log(`read: ${content.trim()}`);
await fs.readTextFile({ path: resolve("absent.txt") }).catch((error) => {
  if (error instanceof ToolError) console.log(`refused: ${error.tool}`);
});
await client.close();
