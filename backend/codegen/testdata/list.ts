import { client } from "./connect.js";

console.log(JSON.stringify((await client.listTools()).tools));
await client.close();
