import { readFileSync } from "node:fs";
import { join } from "node:path";
import { choosing, flowFolder } from "./flows";
import { expect, test } from "./support/fixtures";

const order = `version: 1
steps:
  - id: search
    server: demo
    tool: search_products
    capture:
      sku: .json.products[0].sku
  - id: order
    tool: place_order
    args:
      items:
        # What was found
        - quantity: 2   # a pair
          sku: \${{ $sku }}
        - { sku: fixed, quantity: 1 }
`;

test("removing a wire into a nested field leaves the rest of the file", async ({ app, page, sandbox }) => {
  const folder = flowFolder(sandbox, { order });
  await app.open();
  await page.evaluate(choosing(folder));
  await page.getByRole("button", { name: /^order/ }).click();
  const wire = page.getByLabel("Wire from search to items of order");
  // A level wire has no height, which Playwright takes for being hidden.
  await wire.click({ force: true });
  await page.getByRole("button", { name: "Remove the wire" }).click();
  await expect(wire).toHaveCount(0);
  expect(readFileSync(join(folder, "order.flow.yaml"), "utf8")).toBe(order.replace(/ +sku: \$.*\n/, ""));
});
