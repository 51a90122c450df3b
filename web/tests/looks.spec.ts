// Every view, in both themes: axe finds no serious fault, and nothing is wider than the window.
// With SCREENSHOTS=FOLDER it also saves a picture of each.

import AxeBuilder from "@axe-core/playwright";

import { button, expect, link, status, test } from "./support";

const VIEWS = {
  tour: ["./", /^Yes/],
  placement: [link("place queen 8 --fixed b4 --omit g7,h8"), /^Yes/],
  reason: [link("tour giraffe 11"), /^No/],
  count: [link("place bishop 8 --count --distinct"), /^Yes/],
  ponder: [link("ponder"), /^Yes/],
  puzzle: [link("solve masyu"), /^Yes/],
  error: [link("solve p.toml", { "p.toml": 'board = "3"\nnumbers = "1..3"\nrequire = "al(1)"' }), /^Error/],
  unknown: [link("place queen 30 --pieces 30 --count --timeout 0.1"), /^Unknown/],
  working: [link("place queen 22 --dominate"), /^Working/],
  check: [link("check t.txt", { "t.txt": "1 4 7 10\n12 9 2 5\n3 6 11 8\n" }), /^Accepted/],
  other: [link("graph zebra 5"), /^Done/],
  contents: ["manual/index.html"],
  large: [link("tour knight 100 --closed"), /^Yes/],
  manual: ["manual/start-tours.html"],
};

for (const [name, [address, verdict]] of Object.entries(VIEWS)) {
  test(`the view "${name}" is accessible and fits`, async ({ page }, { project }) => {
    await page.goto(address);
    if (verdict) await expect(status(page)).toContainText(verdict);
    if (/puzzle|error/.test(name)) await expect(page.locator(".cm-editor").first()).toBeVisible();
    if (/working|count/.test(name)) await expect(page.locator(".board .piece").first()).toBeVisible();
    if (name === "working") await expect(button(page, "Stop")).toBeVisible();
    for (const colorScheme of ["light", "dark"] as const) {
      await page.emulateMedia({ colorScheme });
      const folder = process.env.SCREENSHOTS;
      if (folder)
        await page.screenshot({
          path: `${folder}/${project.name}-${colorScheme}-${name}.png`,
          fullPage: Boolean(verdict),
        });
      // Only the colours differ between the themes, and the board has a text of its own for screen readers.
      const axe = new AxeBuilder({ page })
        .setLegacyMode()
        .exclude(".board svg")
        .options({ resultTypes: ["violations"] });
      const { violations } = await (colorScheme === "dark" ? axe.withRules("color-contrast") : axe).analyze();
      const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
      expect.soft(serious.map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`)).toEqual([]);
    }
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(
      project.use.viewport.width,
    );
  });
}
