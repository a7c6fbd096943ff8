// Preloaded into server-everything, which would listen on every interface and
// cannot report a port that the system chose.
const { Server } = require("node:net");

const listen = Server.prototype.listen;
Server.prototype.listen = function (_port, ready) {
  this.once("listening", () => console.log(`http://127.0.0.1:${this.address().port}/mcp`));
  return listen.call(this, 0, "127.0.0.1", ready);
};
