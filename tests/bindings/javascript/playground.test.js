// Uses the playground in Chromium. The cells in these tests refer to playground/scene.js.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { test } from "node:test";
import {
  ADDRESS,
  brightness,
  drag,
  newPage,
  pointOfCell,
  SERVER_ARGS,
  withPlayground,
} from "./browser.js";
import { readGameScript } from "./support.js";

const [BLUE, ORANGE] = [0, 1];

const lastDeltas = (page, team) => page.locator(`#deltas-${team} li`).first().textContent();
const status = (page) => page.getByRole("status").textContent();
const matrixCell = (page, title) => page.getByTitle(title, { exact: true }).getAttribute("class");

test("dragging a unit changes its team's fog, the deltas and the matrix", (t) =>
  withPlayground(t, async (page) => {
    const cell = [57, 32];
    const unseen = await brightness(page, BLUE, cell);
    assert.doesNotMatch(await matrixCell(page, "B3 does not see O3"), /sees|changed/);

    await drag(page, [45, 12], [53, 31]);
    const visible = await brightness(page, BLUE, cell);
    assert.match(
      await lastDeltas(page, BLUE),
      /^frame 2\+\d+ −\d+ cells.*O3 shown.*O1 ghost added/,
    );
    // Orange sees B3 in both places, so it has no deltas.
    assert.match(await lastDeltas(page, ORANGE), /^frame 1\+/);
    assert.match(await matrixCell(page, "B3 sees O3"), /sees changed/);

    await drag(page, [53, 31], [45, 12]);
    const explored = await brightness(page, BLUE, cell);
    assert.ok(unseen < explored && explored < visible, `${unseen}, ${explored}, ${visible}`);
    assert.equal(await brightness(page, ORANGE, [8, 33]), unseen);
  }));

test("a wall hides two units from each other until it is erased", (t) =>
  withPlayground(t, async (page) => {
    assert.match(await matrixCell(page, "B2 sees O2"), /sees/);
    await drag(page, [30, 15], [31, 21]);
    assert.match(await lastDeltas(page, BLUE), /O2 hidden/);
    assert.match(await lastDeltas(page, ORANGE), /B2 hidden/);
    assert.match(await matrixCell(page, "B2 does not see O2"), /changed/);

    await page.getByLabel("Erase").check();
    await drag(page, [30, 15], [31, 21]);
    assert.match(await lastDeltas(page, BLUE), /O2 shown/);
    assert.match(await matrixCell(page, "O2 sees B2"), /sees changed/);
  }));

test("a unit stays out of walls and on the map, and Reset restores the first frame", (t) =>
  withPlayground(t, async (page) => {
    const first = await status(page);
    await drag(page, [25, 20], [30, 23]);
    assert.equal(await status(page), first);
    await drag(page, [25, 20], [70, 20]);
    await drag(page, [63, 20], [25, 20]);
    assert.match(await lastDeltas(page, BLUE), /^frame 3/);
    assert.match(await matrixCell(page, "B2 sees O2"), /changed/);
    await page.getByRole("button", { name: "Reset" }).click();
    assert.equal(await status(page), first);
    assert.equal(await page.locator("#deltas-0 li").count(), 1);
  }));

test("the page fits a phone, where a tap draws a wall", (t) => {
  const phone = { viewport: { width: 390, height: 750 }, hasTouch: true, isMobile: true };
  const use = async (page) => {
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 390);
    const { x, y } = await pointOfCell(page, [28, 19]);
    await page.touchscreen.tap(x, y);
    assert.match(await lastDeltas(page, BLUE), /^frame 2\+0 −[1-9]/);
  };
  return withPlayground(t, use, phone);
});

test("the page says so if a module does not load", async (t) => {
  const page = await newPage(t);
  await page.route("**/sightline.wasm", (route) => route.fulfill({ status: 404 }));
  await page.goto(ADDRESS);
  await page.getByText("did not load").waitFor();
  assert.match(await status(page), /sightline\.wasm could not be loaded: HTTP 404/);
});

test("in Chromium too, the seeded game has the hashes, saves and packets of C", (t) =>
  withPlayground(t, async (page) => {
    const calls = readGameScript();
    await page.route("**/script-player.js", (route) => route.fulfill({ path: "script-player.js" }));
    const lines = await page.evaluate(
      async (json) => (await import("/script-player.js")).playScript(JSON.parse(json)),
      JSON.stringify(calls),
    );
    const expected = calls.flatMap(({ digests }) => digests ?? []);
    assert.deepEqual(lines, expected);
  }));

test("the server has only the page and the package, and reports a port that it cannot use", async () => {
  assert.equal((await fetch(`${ADDRESS}package.json`)).status, 404);
  const serveOn = (port) => spawnSync(process.execPath, [...SERVER_ARGS, port], { timeout: 15000 });
  assert.match(String(serveOn(new URL(ADDRESS).port).stderr), /in use.*PORT=/);
  assert.match(String(serveOn("eighty").stderr), /must be a number/);
});

// docs/playground.png is a copy of the screenshot that this test leaves in build/web.
test("a few moves give a ghost, a contact and a pair delta", (t) => {
  const use = async (page) => {
    await drag(page, [45, 12], [45, 9], [42, 6], [39, 3]);
    await drag(page, [17, 13], [19, 17], [15, 20]);
    await drag(page, [47, 29], [52, 27], [45, 24]);
    await drag(page, [39, 3], [37, 8]);
    assert.match(await page.locator("#deltas-0").textContent(), /O3 on radar.*O1 ghost added/);
    assert.match(await matrixCell(page, "B3 sees O2"), /changed/);
    await page.screenshot({
      path: `${process.env.SIGHTLINE_CHECKOUT}/build/web/playground.png`,
      fullPage: true,
    });
  };
  return withPlayground(t, use, { viewport: { width: 1280, height: 850 }, deviceScaleFactor: 1.5 });
});
