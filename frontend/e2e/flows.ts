import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "@playwright/test";
import type { Sandbox } from "./support/sandbox";

/** Makes a folder of flows in the sandbox, from their texts by name. */
export function flowFolder(sandbox: Sandbox, flows: Record<string, string> = {}): string {
  const folder = join(sandbox.dir, "flows");
  mkdirSync(folder, { recursive: true });
  for (const [name, text] of Object.entries(flows)) writeFileSync(join(folder, `${name}.flow.yaml`), text);
  return folder;
}

/** An expression that chooses the folder, as the system's picker would. */
export const choosing = (folder: string) => `go.bridge.API.SetFlowFolder(${JSON.stringify(folder)})`;

/** Opens a flow, and gives what an editor would do with its file. */
export async function openFlow(page: Page, sandbox: Sandbox, text: string) {
  const folder = flowFolder(sandbox, { mine: text });
  await page.evaluate(choosing(folder));
  await page.getByRole("region", { name: "Flows" }).getByRole("button", { name: /^mine/ }).click();
  return {
    folder,
    save: (mine: string) => flowFolder(sandbox, { mine }),
    read: () => readFileSync(join(folder, "mine.flow.yaml"), "utf8"),
  };
}

export const node = (id: string) => `[aria-label="Step ${id}"]`;
export const port = (id: string, side: "in" | "out", name: string) =>
  `${node(id)} [data-port="${side} ${name}"]`;

/** A flow of searches on the demo, each fed by the one before. */
export function chain(length: number): string {
  const steps = Array.from({ length }, (_, at) => [
    `  - id: s${at}`,
    "    server: demo",
    "    tool: search_products",
    `    args: { query: tea, limit: ${at === 0 ? 1 : `"\${{ $n${at - 1} }}"`} }`,
    `    capture: { n${at}: .json.total }`,
  ]);
  return ["version: 1", "steps:", ...steps.flat(), ""].join("\n");
}
