import { execFileSync } from "node:child_process";
import { mkdirSync, readdirSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { paths } from "./paths";

export function goBuild(output: string, args: string[], env: NodeJS.ProcessEnv = {}) {
  execFileSync("go", ["build", "-buildvcs=false", "-ldflags=-s -w", "-o", output, ...args], {
    cwd: paths.root,
    env: { ...process.env, ...env },
    stdio: "inherit",
  });
}

/** Makes Go embed the suite's own bundle, so that a test run leaves frontend/dist alone. */
function embedOverlay(): string {
  const Replace: Record<string, string> = {};
  for (const name of readdirSync(paths.dist, { recursive: true, encoding: "utf8" })) {
    const file = join(paths.dist, name);
    if (statSync(file).isFile()) Replace[join(paths.frontend, "dist", name)] = file;
  }
  const overlay = join(paths.out, "overlay.json");
  writeFileSync(overlay, JSON.stringify({ Replace }));
  return `-overlay=${overlay}`;
}

const steps = {
  dist: () =>
    execFileSync("npx", ["vite", "build", "--outDir", paths.dist, "--emptyOutDir", "--logLevel", "warn"], {
      cwd: paths.frontend,
      stdio: "inherit",
    }),
  cli: () => goBuild(paths.cli, ["./backend/cmd/patchbay"], { CGO_ENABLED: "0" }),
  dev: () => goBuild(paths.dev, ["-tags=dev,webkit2_41", "."]),
  window: () => goBuild(paths.window, ["-tags=desktop,production,webkit2_41", embedOverlay(), "."]),
};

/** Builds everything, or only the steps that E2E_BUILD names, such as "dist,dev" or "none". */
export default function build() {
  mkdirSync(paths.out, { recursive: true });
  const wanted = process.env.E2E_BUILD?.split(",");
  for (const [name, step] of Object.entries(steps)) {
    if (!wanted || wanted.includes(name)) step();
  }
}
