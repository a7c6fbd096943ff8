import tailwindcss from "@tailwindcss/vite";
import react from "@vitejs/plugin-react";
import { defineConfig, type Plugin } from "vitest/config";

// Hot reload needs an inline script, a worker and a socket. The built page gets none of them.
const allowHotReload: Plugin = {
  name: "allow-hot-reload",
  apply: "serve",
  transformIndexHtml: (html) =>
    html
      .replace("script-src 'self'", "script-src 'self' 'unsafe-inline' blob:")
      .replace("connect-src 'self'", "connect-src 'self' ws://localhost:* ws://127.0.0.1:*"),
};

// Each build copies public/.gitkeep into dist, which go:embed refuses when it is empty.
export default defineConfig({
  plugins: [react(), tailwindcss(), allowHotReload],
  resolve: { tsconfigPaths: true },
  server: { hmr: { host: "localhost", protocol: "ws" } },
  // The bundle is read from the binary, not from a network.
  build: {
    chunkSizeWarningLimit: 700,
    assetsInlineLimit: 0,
    modulePreload: { polyfill: false },
    reportCompressedSize: false,
  },
  test: { include: ["src/**/*.test.{ts,tsx}"] },
});
