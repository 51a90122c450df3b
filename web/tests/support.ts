import { spawnSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

import { test as base, expect, type Page } from "@playwright/test";

export { expect };
export const REPOSITORY = resolve(import.meta.dirname, "../..");
export const DIST = join(REPOSITORY, "web/dist");
const NATIVE = resolve(process.env.BOARDSAT ?? join(REPOSITORY, "target/debug/boardsat"));

/** Every test also fails if the page throws, or asks for anything outside its folder. */
export const test = base.extend({
  page: async ({ page, baseURL }, use) => {
    const faults: string[] = [];
    page.on("pageerror", (error) => faults.push(String(error)));
    page.context().on("request", (request) => {
      if (!request.url().startsWith(baseURL) && !/^(data|blob):/.test(request.url())) faults.push(request.url());
    });
    await use(page);
    expect(faults).toEqual([]);
  },
});

export function link(command: string, files = {}) {
  const fields = Object.entries(files).map(([name, text]) => [`file:${name}`, text]);
  return `index.html#${new URLSearchParams([["q", command], ...fields])}`;
}

export const status = (page: Page) => page.getByRole("status");
export const command = (page: Page) => page.getByLabel("The command that asks the same");
export const button = (page: Page, name: string) => page.getByRole("button", { name, exact: true });

export async function ask(page: Page, text: string) {
  await command(page).fill(text);
  await button(page, "Ask").click();
}

export async function clickCell(page: Page, name: string) {
  const board = page.locator(".board svg");
  await board.scrollIntoViewIfNeeded();
  const cell = { x: name.charCodeAt(0) - 97, y: 1 - Number(name.slice(1)) };
  const position = await board.evaluate((svg: SVGSVGElement, { x, y }) => {
    const [point, box] = [new DOMPoint(x, y).matrixTransform(svg.getScreenCTM()), svg.getBoundingClientRect()];
    return { x: point.x - box.x, y: point.y - box.y };
  }, cell);
  await board.click({ position });
}

export async function download(page: Page, label: string) {
  const [saved] = await Promise.all([page.waitForEvent("download"), button(page, `Download ${label}`).click()]);
  return readFileSync(await saved.path(), "utf8");
}

export function asset(pattern: RegExp) {
  return `assets/${readdirSync(join(DIST, "assets")).find((name) => pattern.test(name))}`;
}

/** Gives a function that runs a command in the built site's own worker and module. */
export async function engineIn(page: Page) {
  await page.goto("manual/index.html");
  const engine = await page.evaluateHandle(
    async ([script, wasm]) => ({
      worker: new Worker(`../${script}`, { type: "module" }),
      module: await WebAssembly.compileStreaming(fetch(`../${wasm}`)),
    }),
    [asset(/^worker.*\.js$/), asset(/\.wasm$/)],
  );
  return (words: string[], files = {}) =>
    engine.evaluate(
      ({ worker, module }, job) =>
        new Promise((resolve) => {
          const printed = { stdout: "", stderr: "" };
          const started = performance.now();
          worker.onmessage = ({ data: { news, ending } }) => {
            if (ending)
              resolve({ ...printed, status: ending.status ?? ending, seconds: (performance.now() - started) / 1000 });
            else if (news.kind in printed) printed[news.kind] += news.text;
          };
          worker.postMessage({ module, job });
        }),
      { words, files, memoryBytes: 2 ** 31 },
    );
}

/** Runs a command in the native program, in a folder that holds `files`. */
export function native(words: string[], files = {}) {
  const cwd = mkdtempSync(join(tmpdir(), "boardsat-"));
  for (const [name, text] of Object.entries(files)) writeFileSync(join(cwd, name), text);
  const started = performance.now();
  const ran = spawnSync(NATIVE, words, { cwd, encoding: "utf8", maxBuffer: 2 ** 28 });
  const seconds = (performance.now() - started) / 1000;
  rmSync(cwd, { recursive: true });
  if (ran.error) throw ran.error;
  return { ...ran, seconds };
}
