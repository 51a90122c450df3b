// The page as a visitor uses it.

import { ask, button, clickCell, command, download, expect, link, native, status, test } from "./support";

const ENDLESS = "place queen 30 --pieces 30 --count";

test("it opens on a tour, and each example is a click away", async ({ page }) => {
  await page.goto("./");
  await expect(status(page)).toContainText(/^Yes.*zebra.*100 cells/);
  await expect(page.getByLabel("Evidence")).toContainText("Certified The solution is valid");
  for (const [name, verdict] of [
    ["giraffe", /^No.*11×11/],
    ["Hoey", /^Yes.*256 placements, or 36 up to symmetry/],
    ["February 2023", /^Yes.*48 ways/],
    ["Five queens", /^Yes.*5 pieces, which is the best/],
    ["Masyu", /^Yes.*Masyu/],
  ]) {
    await page.getByRole("link", { name }).click();
    await expect(status(page)).toContainText(verdict);
  }
  await page.goBack();
  await expect(command(page)).toHaveValue("place queen 8 --dominate");
});

test("it can be used before the engine has loaded", async ({ page }) => {
  let release;
  const held = new Promise((resolve) => (release = resolve));
  await page.route("**/*.wasm", (route) => held.then(() => route.continue()));
  await page.goto("./");
  await page.getByLabel("Piece").selectOption("knight");
  await page.getByLabel("Ranks", { exact: true }).fill("3");
  await page.getByLabel("Files", { exact: true }).fill("3");
  await clickCell(page, "b2");
  await expect(command(page)).toHaveValue("tour knight 3 --closed --omit b2");
  await expect(status(page)).toContainText("Loading");
  release();
  await expect(status(page)).toContainText(/^Yes.*8 cells/);
});

test("an engine that fails to load is tried again", async ({ page }) => {
  await page.route("**/*.wasm", (route) => route.fulfill({ status: 503 }), { times: 1 });
  await page.goto("./");
  await expect(status(page)).toContainText(/^Error.*503/);
  await button(page, "Ask").click();
  await expect(status(page)).toContainText(/^Yes/);
});

test("pointing and the keyboard set a tour's ends, and a leap can be typed", async ({ page }) => {
  await page.goto(link("tour wazir 5"));
  await page.getByLabel("Or a leap").fill("1,2");
  await page.getByRole("radio", { name: "Start" }).check();
  await clickCell(page, "a1");
  await page.getByRole("radio", { name: "End" }).check();
  await clickCell(page, "b1");
  await expect(command(page)).toHaveValue("tour 1,2 5 --from a1 --to b1");
  await expect(status(page)).toContainText(/^No/);
  await page.getByRole("application").focus();
  for (const key of ["ArrowRight", "ArrowUp", "ArrowUp", "Enter"]) await page.keyboard.press(key);
  await expect(command(page)).toHaveValue("tour 1,2 5 --from a1 --to c3");
  await expect(page.getByRole("application")).toContainText("c3, end, visit 25");
});

test("a fixed piece is kept, and shows what it attacks", async ({ page }) => {
  await page.goto(link("place rook 3"));
  await page.getByRole("radio", { name: "Fix a piece" }).check();
  await clickCell(page, "b1");
  await expect(command(page)).toHaveValue("place rook 3 --fixed b1");
  await expect(page.locator(".board .piece")).toHaveCount(3);
  await page.getByRole("application").press("ArrowDown");
  await expect(page.getByRole("application")).toContainText("b1, fixed, rook, attacks c1 b2 b3 a1");
});

test("a tour of 100x100 plays to its end, move by move", async ({ page }) => {
  await page.goto(link("tour knight 100 --closed"));
  await expect(status(page)).toContainText("10,000 cells");
  await button(page, "Previous move").click();
  await expect(page.getByText("Move 9,999 of 10,000")).toBeVisible();
  await page.getByRole("slider").fill("9000");
  await button(page, "Play").click();
  await expect(button(page, "Pause")).toBeVisible();
  await expect(page.getByText("Move 10,000 of 10,000")).toBeVisible();
  expect(await page.locator(".board *").count()).toBeLessThan(300);
});

test("a no shows its reason step by step, and a count says that it is not certified", async ({ page }) => {
  await page.goto("index.html#q=tour+giraffe+8+--closed");
  await expect(status(page)).toContainText(/^No/);
  await expect(page.locator(".board .label", { hasText: "A" })).toHaveCount(8);
  await button(page, "Next step").click();
  await expect(page.locator(".board .label", { hasText: "X" })).toHaveCount(16);
  await ask(page, "place rook 25 --count");
  await expect(status(page)).toContainText("15,511,210,043,330,985,984,000,000 placements");
  await expect(page.getByLabel("Evidence")).toContainText("Not certified The count");
});

test("a list is stepped through, and an endless one is cut short", async ({ page }) => {
  await page.goto(link("place queen 6 --all"));
  await expect(status(page)).toContainText("4 solutions listed, and no others");
  await button(page, "Next solution").click();
  await expect(page.getByText("Solution 2 of 4")).toBeVisible();
  await ask(page, "place king 6 --any --all");
  await expect(status(page)).toContainText("there may be more");
});

test("a puzzle's errors are marked in place, and a reload loses nothing", async ({ page }) => {
  await page.goto("./");
  await button(page, "Puzzle").click();
  await page.getByLabel("Start from").selectOption("grids/sudoku");
  await expect(status(page)).toContainText(/^Yes.*Sudoku/);
  await expect(page.getByRole("textbox", { name: "The table clue" })).toContainText("6 . 7");
  await page
    .getByRole("textbox", { name: "The table clue" })
    .fill(`1 1 . . . . . . .\n${". . . . . . . . .\n".repeat(8)}`);
  await expect(status(page)).toContainText(/^No/);

  const editor = page.getByRole("textbox", { name: "The puzzle" });
  await editor.fill('board = "9"\nnumbers = "1..9"\nrequire = "nonsense(clue)"');
  await expect(page.locator(".cm-lintRange-error")).toContainText("nonsense");
  await editor.press("Control+End");
  await page.keyboard.insertText(" # typed last");
  await page.reload();
  await expect(editor).toContainText("typed last");
  await expect(page.getByRole("textbox", { name: "The table clue" })).toContainText("1 1 .");
});

test("Stop keeps the best so far, and leaves a count unknown", async ({ page }) => {
  await page.goto("./");
  await ask(page, "place queen 22 --dominate");
  await expect(page.getByText(/best so far \d+, bound \d+/)).toBeVisible();
  await button(page, "Stop").click();
  await expect(status(page)).toContainText(/^Best so far.*not proved to be the best/);
  const answer = await download(page, "JSON");
  await expect(page.locator(".board .piece")).toHaveCount(JSON.parse(answer).size);
  expect(native(["check", "answer.json"], { "answer.json": answer }).status).toBe(0);

  await ask(page, ENDLESS);
  await button(page, "Stop").click();
  await expect(status(page)).toContainText(/^Unknown.*neither yes nor no/);
  await ask(page, "place queen 8 --count");
  await expect(status(page)).toContainText("92 placements");
});

test("a link cannot start unbounded work, whatever limit it names", async ({ page }) => {
  await page.clock.install();
  await page.goto(link(`${ENDLESS} --timeout 1d`));
  await expect(button(page, "Stop")).toBeVisible();
  await page.clock.fastForward(12_000);
  await expect(status(page)).toContainText(/^Unknown.*time ran out/);
  await expect(button(page, "Ask without that limit")).toBeVisible();
});

test("running out of memory gives a message, and the page goes on", async ({ page }) => {
  // A device that gives 25 MB, which is less than the page plans on.
  const stingy =
    "WebAssembly.Memory = class extends WebAssembly.Memory { constructor(size) { super({ ...size, maximum: 400 }); } };";
  await page.route("**/worker*.js", async (route) => {
    const response = await route.fetch();
    await route.fulfill({ response, body: stingy + (await response.text()) });
  });
  await page.goto(link("graph knight 4000"));
  await expect(status(page)).toContainText(/^Unknown.*memory limit/);
  // The first fails in Rust, and the second in CaDiCaL.
  for (const question of ["tour knight 500", "tour knight 40 --method sat"]) {
    await ask(page, question);
    await expect(status(page)).toContainText(/^Unknown.*ran out of memory/);
    await ask(page, "tour knight 5");
    await expect(status(page)).toContainText(/^Yes/);
  }
});

test("downloads are what the native program accepts, and a dropped proof is checked", async ({ page }) => {
  await page.goto(link("tour giraffe 11"));
  expect(await download(page, "SVG")).toContain("<svg");
  expect(JSON.parse(await download(page, "JSON")).answer).toBe("no");
  expect(await download(page, "DIMACS")).toBe(native(["tour", "giraffe", "11", "--dimacs", "-"]).stdout);
  const proof = await download(page, "Proof");
  expect(native(["check", "proof.json"], { "proof.json": proof }).stdout).toContain("there is none");

  const dataTransfer = await page.evaluateHandle((text) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([text], "my proof.json"));
    return transfer;
  }, proof);
  await page.dispatchEvent("body", "drop", { dataTransfer });
  await expect(status(page)).toContainText(/^Accepted.*there is none/);
  const forged = {
    name: "forged.json",
    mimeType: "application/json",
    buffer: Buffer.from(proof.replace("giraffe", "knight")),
  };
  await page.getByLabel("Choose a file").setInputFiles(forged);
  await expect(status(page)).toContainText(/^Rejected/);
});

test("a link holds the whole question, and its text stays text", async ({ page, context }) => {
  const title = "<img src=x onerror=alert(1)> & <b>bold</b>";
  await page.goto(
    link("solve mine.toml --count", {
      "mine.toml": `title = "${title}"\nboard = "2"\nsymbols = "X ."\nrequire = "count(X) == 2"`,
    }),
  );
  await button(page, "Copy link").click();
  const other = await context.newPage();
  await other.goto(await page.evaluate(() => navigator.clipboard.readText()));
  await expect(status(other)).toContainText(`${title} 6 solutions`);
  await expect(other.locator("main img, main b")).toHaveCount(0);
});

test("a bad command gets the program's own error", async ({ page }) => {
  await page.goto(link("tour zebr 8"));
  await expect(status(page)).toContainText(/^Error.*zebra/);
  await ask(page, 'tour "knight 8');
  await expect(status(page)).toContainText(/^Error.*unclosed quote/);
  await ask(page, "tour knight 6 --external cadical --method sat");
  await expect(status(page)).toContainText(/^Error/);
});
