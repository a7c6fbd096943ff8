import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";

/** A loopback origin that notes each connection, and the path of each request. */
export async function listener() {
  const heard: string[] = [];
  const sockets: unknown[] = [];
  const server = createServer((request, response) => {
    heard.push(request.url ?? "");
    response.writeHead(200, { "Access-Control-Allow-Origin": "*" }).end();
  });
  server.on("connection", (socket) => sockets.push(socket));
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  return { heard, sockets, origin: `http://127.0.0.1:${(server.address() as AddressInfo).port}` };
}
