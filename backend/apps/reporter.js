/* Joined into one line, so it has no line comments and every semicolon. */
(() => {
  const report = (level, text) => parent.postMessage({ patchbayLog: level, text: text.slice(0, 4000) }, "*");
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
      report(level, values.map(show).join(" "));
      original(...values);
    };
  }
  addEventListener("error", (event) => report("error", `${event.message} (line ${event.lineno})`));
  addEventListener("unhandledrejection", (event) => report("error", `Unhandled rejection: ${show(event.reason)}`));
  addEventListener("securitypolicyviolation", (event) => report("csp", `${event.effectiveDirective} blocked ${event.blockedURI}`));
})();
