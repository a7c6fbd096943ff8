import { join, resolve } from "node:path";

const frontend = resolve(import.meta.dirname, "../..");
const out = resolve(process.env.E2E_OUT ?? join(frontend, "node_modules/.cache/e2e"));
const bin = resolve(process.env.E2E_BIN ?? join(out, "bin"));

export const paths = {
  root: resolve(frontend, ".."),
  frontend,
  out,
  dist: resolve(process.env.E2E_DIST ?? join(out, "dist")),
  cli: join(bin, "patchbay"),
  /** The window with Wails' development server, which lets a browser reach the Go backend. */
  dev: join(bin, "patchbay-dev"),
  /** The window as it ships. */
  window: join(bin, "patchbay-desktop"),
};
