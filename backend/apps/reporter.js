/* Joined into one line, so it has no line comments and every semicolon. */
(() => {
  const linesASecond = 500;
  let second = 0;
  let lines = 0;
  const post = (level, text, address) => parent.postMessage({ patchbayLog: level, text: text.slice(0, 4000), address }, "*");
  /* A line in a loop would crowd out the app's messages. */
  const hasRoom = () => {
    if (Date.now() - second >= 1000) [second, lines] = [Date.now(), 0];
    if (lines === linesASecond) post("host", `More than ${linesASecond} console lines in a second: the rest are dropped`);
    return lines++ < linesASecond;
  };
  const report = (level, text, address) => hasRoom() && post(level, text, address);
  const show = (value) => {
    try {
      return typeof value === "object" && !(value instanceof Error) ? JSON.stringify(value) : String(value);
    } catch {
      return String(value);
    }
  };
  for (const level of ["error", "warn", "info", "log"]) {
    const original = console[level];
    console[level] = (...values) => {
      if (!hasRoom()) return;
      post(level, values.map(show).join(" "));
      original(...values);
    };
  }

  /* WebKit tells an opaque origin only "Script error.", so a callback's error is noted as it passes. */
  let thrown;
  const noted = (error) => (thrown = `${show(error)} (line ${error?.line ?? "unknown"})`);
  const muted = "An uncaught error, whose text WebKit withholds. It shows from a module's top level, a listener or a timer";
  addEventListener("error", (event) => {
    report("error", event.lineno || event.error ? `${event.message} (line ${event.lineno})` : (thrown ?? muted));
    thrown = undefined;
  });
  addEventListener("unhandledrejection", (event) => report("error", `Unhandled rejection: ${show(event.reason)}`));
  addEventListener("securitypolicyviolation", (event) => report("csp", `${event.effectiveDirective} blocked ${event.blockedURI}`, event.blockedURI));
  /* An element's error does not bubble, and has no text. */
  addEventListener("error", ({ target }) => {
    const address = target.currentSrc || target.src || target.href;
    if (/^https?:/.test(address)) report("unloaded", `Could not load ${address}`, address);
  }, true);
  /* The window hears no key that is pressed in a frame. An app keeps Escape by preventing its default. */
  addEventListener("keydown", (press) => {
    if (press.key === "Escape" && !press.isComposing && !press.repeat) setTimeout(() => press.defaultPrevented || post("escape", ""));
  }, true);
  const { getContext } = HTMLCanvasElement.prototype;
  HTMLCanvasElement.prototype.getContext = function (...values) {
    const context = getContext.apply(this, values);
    /* A canvas that has another kind of context also gives null, so a fresh one decides. */
    if (!context && /webgl/.test(values[0]) && !getContext.call(document.createElement("canvas"), "webgl")) report("webgl", "WebGL is not available");
    return context;
  };

  const watchers = new WeakMap();
  const watched = (callback) => {
    if (typeof callback !== "function") return callback;
    if (!watchers.has(callback)) {
      watchers.set(callback, function (...values) {
        try {
          return callback.apply(this, values);
        } catch (error) {
          noted(error);
          throw error;
        }
      });
    }
    return watchers.get(callback);
  };
  const intercept = (owner, name, change) => {
    owner[name] &&= new Proxy(owner[name], { apply: (call, self, values) => Reflect.apply(call, self, change(values)) });
  };
  for (const name of ["setTimeout", "setInterval", "requestAnimationFrame", "queueMicrotask"]) {
    intercept(window, name, (values) => values.map((value, at) => (at === 0 ? watched(value) : value)));
  }
  for (const name of ["addEventListener", "removeEventListener"]) {
    intercept(EventTarget.prototype, name, (values) => values.map(watched));
  }
  intercept(window, "reportError", (values) => (noted(values[0]), values));
})();
