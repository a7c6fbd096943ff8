// Answers every request with a 500, as a server does whose database is down.
import { createServer } from "node:http";

createServer((_, response) => {
  response.writeHead(500, { "Content-Type": "text/plain", "X-Request-Id": "req-42" });
  response.end("the connection pool is exhausted");
}).listen(Number(process.argv[2]), "127.0.0.1");
