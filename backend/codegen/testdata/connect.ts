import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

export const client = new Client({ name: "test", version: "1" });
const args = ["node_modules/@modelcontextprotocol/server-filesystem/dist/index.js", "."];
await client.connect(new StdioClientTransport({ command: process.execPath, args }));
