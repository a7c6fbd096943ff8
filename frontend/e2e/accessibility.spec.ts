import axe from "axe-core";
import { walkScreens } from "./screens";
import { expect, test } from "./support/fixtures";

test.use({ appEnv: { PATCHBAY_PASSPHRASE: undefined } });

const rules: Record<"dark" | "light", axe.RunOnly> = {
  // The themes differ in nothing but colour.
  dark: { type: "rule", values: ["color-contrast"] },
  light: { type: "tag", values: ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa"] },
};

/** Runs in the page. A dialog or a menu is all that can be reached while it is open. */
async function faultsOnScreen(runOnly: axe.RunOnly) {
  const { run } = (window as unknown as { axe: typeof axe }).axe;
  const screen = document.querySelector("[role=dialog], [role=menu]") ?? document;
  const { violations } = await run(screen, {
    runOnly,
    iframes: false,
    selectors: false,
    resultTypes: ["violations"],
  });
  return violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
}

test("every screen passes axe in both themes", async ({ app, page, sandbox }) => {
  test.setTimeout(300_000);
  // Loaded once, where AxeBuilder would load it for each audit.
  await page.addInitScript(axe.source);
  await walkScreens(app, page, sandbox, async (screen) => {
    for (const colorScheme of ["dark", "light"] as const) {
      await page.emulateMedia({ colorScheme });
      expect
        .soft(await page.evaluate(faultsOnScreen, rules[colorScheme]), `${screen}, ${colorScheme}`)
        .toEqual([]);
    }
  });
});
