// Prints the figures of docs/page.md. BOARDSAT must name a release build of the same source.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";

import { asset, button, DIST, engineIn, expect, link, native, status, test } from "../tests/support";

/** From each part of docs/benchmarks.md. */
const QUESTIONS = [
  "tour knight 100 --closed",
  "tour 2,7 24",
  "tour zebra 11 --longest",
  "tour zebra 10 --closed --count",
  "ponder",
  "place queen 14 --pieces 14 --count",
  "place queen 16 --pieces 16 --count",
  "solve peaceable-queens --board 8",
  "ponder 2003-08",
  "ponder 2020-03",
  "solve no-three-in-line --count",
  "solve still-life",
  "solve officers-cover",
  "tour knight 16 --closed --method sat",
];
const RUNS = 3;

test("the engine's size, and its speed beside the native program on one thread", async ({ page }) => {
  const bytes = readFileSync(join(DIST, asset(/\.wasm$/)));
  console.log(`${(bytes.length / 1e6).toFixed(1)} MB, ${(gzipSync(bytes).length / 1e6).toFixed(2)} MB with gzip`);
  const engine = await engineIn(page);
  const ratios = [];
  for (const question of QUESTIONS) {
    const words = [...question.split(" "), "--threads", "1", "--json"];
    const [ours, theirs] = [[], []];
    // The browser optimises code only once it has run.
    await engine(words);
    for (let run = 0; run < RUNS; run += 1) {
      const [inPage, outside] = [await engine(words), native(words)];
      expect([inPage.status, outside.status]).toEqual([0, 0]);
      ours.push(inPage.seconds);
      theirs.push(outside.seconds);
    }
    const [inPage, outside] = [ours, theirs].map((times) => 1000 * Math.min(...times));
    ratios.push(inPage / outside);
    console.log(
      `| \`${question}\` | ${outside.toFixed(0)} ms | ${inPage.toFixed(0)} ms | ${(inPage / outside).toFixed(2)} |`,
    );
  }
  console.log(
    `Geometric mean: ${(ratios.reduce((product, ratio) => product * ratio) ** (1 / ratios.length)).toFixed(2)}`,
  );
});

test("the longest wait for a frame while a tour of 100x100 is drawn and played", async ({ page }) => {
  await page.goto(link("tour knight 5"));
  await expect(status(page)).toContainText("Yes");
  const waits = await page.evaluateHandle(() => {
    const found = [];
    const watch = (last) => requestAnimationFrame((now) => (found.push(now - last), watch(now)));
    requestAnimationFrame(watch);
    return found;
  });
  await page.getByRole("link", { name: "100×100" }).click();
  await expect(status(page)).toContainText("10,000 cells");
  await button(page, "Play").click();
  await expect(button(page, "Pause")).toBeVisible();
  await expect(button(page, "Play")).toBeVisible();
  const sorted = (await waits.jsonValue()).sort((a, b) => a - b);
  console.log(`Median ${sorted[sorted.length >> 1].toFixed(0)} ms, longest ${sorted.at(-1).toFixed(0)} ms`);
});
