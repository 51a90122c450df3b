// The WebAssembly module beside the native program.

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";

import { cellName } from "../src/board/cells";
import { attacksOn, PIECES } from "../src/board/moves";
import { asset, DIST, engineIn, expect, native, test } from "./support";

/** These depend on which method finished first. */
const OF_METHOD = ["method", "seconds", "reason", "checked", "evidence", "bound_certified"];
/** Where there are several solutions, either side may find any. Each has passed the checker. */
const OF_SOLUTION = ["cells", "queens", "safe", "kings", "pieces", "grid", "values", "report"];

function answers(stdout: string, isList: boolean) {
  const essence = (line: string) => {
    const answer = JSON.parse(line);
    const isSizeFree = "value" in answer || !("optimal" in answer);
    const free = [...OF_METHOD, ...(isList ? [] : OF_SOLUTION), ...(isSizeFree ? ["size"] : [])];
    return JSON.stringify(Object.entries(answer).filter(([key]) => !free.includes(key)));
  };
  return stdout.split("\n").filter(Boolean).map(essence).sort();
}

test("200 seeded questions get the native program's answers", async ({ page }) => {
  test.setTimeout(900_000);
  const questions = JSON.parse(
    execFileSync("python3", ["-B", join(import.meta.dirname, "questions.py")], { encoding: "utf8" }),
  );
  expect(questions).toHaveLength(200);
  const engine = await engineIn(page);
  let [answered, large] = [0, 0];
  for (const { words, files } of questions) {
    const asked = [...words, "--json"];
    const [ours, theirs] = [await engine(asked, files), native(asked, files)];
    const isList = words.includes("--all") && !words.includes("--distinct");
    const said = `${words.join(" ")} ${JSON.stringify(files)}`;
    expect
      .soft([ours.status, answers(ours.stdout, isList)], said)
      .toEqual([theirs.status, answers(theirs.stdout, isList)]);
    answered += Number(ours.status === 0);
    large += Number(BigInt(/"count":"(\d+)"/.exec(ours.stdout)?.[1] ?? 0) > 2n ** 64n);
  }
  expect(answered).toBeGreaterThan(170);
  expect(large).toBeGreaterThanOrEqual(12);
});

test("the engine is at most 3.5 MB compressed", () => {
  expect(gzipSync(readFileSync(join(DIST, asset(/\.wasm$/)))).length).toBeLessThanOrEqual(3_500_000);
});

test("the attacks that the page draws are the program's moves", async ({ page }) => {
  const engine = await engineIn(page);
  for (const piece of [...PIECES.keys(), "rider:1,3+2,5"]) {
    for (const wrap of [undefined, "files", "ranks", "both"]) {
      const flags = ["--omit", "c3", "--squares", "all", ...(wrap ? ["--wrap", wrap] : [])];
      const { stdout } = await engine(["graph", piece, "7x8", ...flags, "--edges"]);
      const edges = stdout.split("\n").map((line) => line.split(" "));
      const neighbours = edges
        .filter((edge) => edge.length === 2 && edge.includes("b2"))
        .map(([from, to]) => (from === "b2" ? to : from));
      const drawn = attacksOn({ rows: 7, cols: 8, holes: [[2, 2]], wrap }, [])(piece, [1, 1]);
      expect(drawn.map(cellName).sort(), `${piece} ${wrap}`).toEqual(neighbours.sort());
    }
  }
});

test("a word outside ASCII arrives whole", async ({ page }) => {
  const engine = await engineIn(page);
  const { stdout } = await engine(["check", "騎士の巡歴の答え.txt", "--board", "3×4"], {
    "騎士の巡歴の答え.txt": "1 4 7 10\n12 9 2 5\n3 6 11 8\n",
  });
  expect(stdout).toContain("Accepted");
});

test("text comes back as it does through a pipe, with no colour codes", async ({ page }) => {
  const engine = await engineIn(page);
  const words = ["tour", "knight", "30", "--closed"];
  const board = (text: string) => text.replace(/^Method.*/m, "").replace(/\s*\d+/g, " N");
  expect(board((await engine(words)).stdout)).toBe(board(native(words).stdout));
});
