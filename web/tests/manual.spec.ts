// The published manual.

import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";

import { requestIn } from "../src/question/request";
import { wordsOf } from "../src/question/words";
import { DIST, engineIn, expect, status, test } from "./support";

function links() {
  const pages = readdirSync(DIST, { recursive: true, encoding: "utf8" }).filter((name) => name.endsWith(".html"));
  return pages.flatMap((page) => {
    const found = [...readFileSync(join(DIST, page), "utf8").matchAll(/ (?:href|src)="([^":]*)(#[^"]*)?"/g)];
    return found.map(([whole]) => ({ page, address: whole.split('"')[1].replaceAll("&amp;", "&") }));
  });
}

test("every link within the site leads to a file", () => {
  const paths = links().map(({ page, address }) => join(DIST, dirname(page), address.split("#")[0]));
  expect(paths.length).toBeGreaterThan(100);
  expect(paths.filter((path) => !existsSync(path))).toEqual([]);
});

test("an example opens in the page, with its file", async ({ page }) => {
  await page.goto("./");
  await page.getByRole("link", { name: "Manual" }).click();
  await page.goto("manual/checking.html");
  await page.locator('a[href*="file:"]').first().click();
  await expect(status(page)).toContainText(/^Accepted/);
});

test("every example that opens in the page has the files that it reads", async ({ page }) => {
  test.setTimeout(600_000);
  const hashes = new Set(
    links()
      .map(({ address }) => address.slice(address.indexOf("#")))
      .filter((hash) => hash.startsWith("#q=")),
  );
  expect(hashes.size).toBeGreaterThan(50);
  const engine = await engineIn(page);
  for (const hash of hashes) {
    const { command, files } = requestIn(hash);
    const words = [...wordsOf(command)];
    // The native tests hold the examples to their answers. Here it is enough that each one starts.
    const isSearch =
      /^(tour|place|solve|ponder|kings|survey|theorem|sequence) /.test(`${command} `) &&
      !/--(timeout|list|show)/.test(command);
    const ran = await engine(isSearch ? [words[0], "--timeout", "0.05", ...words.slice(1)] : words, files);
    expect.soft(ran.status, command).toEqual(expect.any(Number));
    expect.soft(ran.stderr, command).not.toMatch(/cannot (read|write)|no such file|there is no file|not supported/i);
  }
});
