import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Locator } from "@playwright/test";
import { choosing, flowFolder, node } from "./flows";
import { frameOf } from "./shell";
import { expect, test } from "./support/fixtures";
import { commands } from "./support/servers";

/** One run of clicks, which follows the control if it moves. */
async function clickQuickly(control: Locator, times: number) {
  for (let clickCount = 1; clickCount <= times; clickCount++) {
    await control.hover();
    await control.page().mouse.down({ clickCount });
    await control.page().mouse.up({ clickCount });
  }
}

test("controls that step, add or toggle take every quick click", async ({ app, page, sandbox }) => {
  const { button, dialog, row } = frameOf(page);
  const steps = [..."abcde"].map((word) => `  - { server: load, tool: echo, args: { message: ${word} } }\n`);
  const folder = flowFolder(sandbox, { mine: `version: 1\nsteps:\n${steps.join("")}` });
  const file = join(folder, "mine.flow.yaml");
  const order = () =>
    readFileSync(file, "utf8")
      .match(/(?<=message: )\w/g)
      ?.join("");
  await sandbox.addServer("load", commands.load());
  await app.open();
  await page.evaluate(choosing(folder));
  await page.getByRole("region", { name: "Flows" }).getByRole("button", { name: /^mine/ }).click();
  await page.locator(node("step1")).click();
  await button("Move later").click({ clickCount: 3 });
  await expect.poll(order).toBe("bcdae");
  await page.getByRole("button", { name: /^Undo/ }).dblclick();
  await expect.poll(order).toBe("bacde");

  await row("load").click();
  await button("Edit server").click();
  const removers = dialog.getByRole("button", { name: /^Remove variable/i });
  await clickQuickly(button("Add variable"), 2);
  await expect(removers).toHaveCount(2);

  const name = "Record its calls and wire log";
  const records = dialog.getByRole("checkbox", { name });
  await records.dblclick();
  await expect(records).toBeChecked();
  await dialog.getByText(name).dblclick();
  await expect(records).toBeChecked();

  // The second half of a double click that began elsewhere.
  await removers.first().click();
  await records.hover();
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
  await expect(records).toBeChecked();
});
