// Preloaded into the suite, whose servers would listen on every interface. They
// read their port straight after listen(), which given a host binds only later.
const { Server } = require("node:net");

Server.prototype.listen = function (port, ...rest) {
  const ready = rest.find((argument) => typeof argument === "function");
  if (ready) this.once("listening", ready);
  this._listen2("127.0.0.1", Number(port), 4);
  return this;
};
