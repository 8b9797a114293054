// Tests the page's controls with a mouse, keys and fingers, and a page that is damaged.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { fileURLToPath, pathToFileURL } from "node:url";
import {
  activate,
  assertInView,
  boxOf,
  pickCell,
  pixelOfCell,
  press,
  pressButton,
  scenario,
  scratchFile,
  screenshot,
  setHash,
  shownFrame,
  testOnBothDevices,
  testOnPhone,
  textOf,
  textsOnCanvas,
  typeFrame,
  waitForDraw,
} from "./browser.js";

const RUINS = ["run", "docs/scenarios/ruins.scenario"];
const SLAB = ["run", "docs/scenarios/slab.scenario"];

/** @param {import("playwright-core").Page} page */
const focusedId = (page) => page.evaluate(() => document.activeElement?.id);

testOnBothDevices("the matrix stays put when a row is clicked, and has ids", SLAB, async (page) => {
  await pressButton(page, "Matrix");
  const matrix = page.locator("#matrix");
  await assertInView(matrix);
  const box = await boxOf(matrix);
  const [header, step] = await page.evaluate(() => [MATRIX_HEADER, MATRIX_STEP]);
  assert.ok(step >= 16);
  const position = { x: header + 0.5 * step, y: header + 2.5 * step };
  await activate(page.locator("#matrix-canvas"), position);
  assert.equal(await textOf(page, "#actor-title"), "Actor 3");
  assert.equal(await textOf(page, "#matrix-pointed"), "3 sees 1");
  assert.deepEqual(await boxOf(matrix), box);
  assert.equal(await matrix.evaluate((node) => node.scrollTop), 0);

  await setHash(page, "actor=150");
  const texts = await textsOnCanvas(page, "matrix-canvas");
  assert.equal(texts.filter((text) => text === "150").length, 2);
  assert.ok(texts.includes("?"));
  await activate(page.locator("#matrix-canvas"), position);
  assert.match(await textOf(page, "#matrix-pointed"), /^1\d\d and 1\d\d: not checked yet$/);
  await setHash(page, "frame=9999&actor=81");
  await screenshot(page, "matrix");
});

const LONG = scenario("long", "grid 8 8\nspawn 1 team=0 x=1 y=1 sight=2\nstep 5000\n");

testOnBothDevices("any frame of a long match can be typed or stepped to", LONG, async (page) => {
  await typeFrame(page, 3217);
  assert.equal(await page.getAttribute("#scrub", "aria-valuetext"), "Frame 3217");
  await pressButton(page, "Next frame");
  assert.equal(await shownFrame(page), "3218");
  await pressButton(page, "Previous frame");
  await pressButton(page, "Previous frame");
  assert.equal(await shownFrame(page), "3216");
  for (const [typed, shown] of [
    ["soon", "3216"],
    ["99999", "5000"],
    ["-3", "1"],
  ]) {
    await typeFrame(page, typed);
    assert.equal(await shownFrame(page), shown);
  }
});

testOnPhone("a pinch zooms, and a tap reads a cell and shows the panel", RUINS, async (page) => {
  const box = await boxOf(page.locator("#map"));
  const session = await page.context().newCDPSession(page);
  const pivot = await pixelOfCell(page, 80, 40);
  /** @type {(type: "touchStart" | "touchMove" | "touchEnd", spread: number) => Promise<unknown>} */
  const touch = (type, spread) =>
    session.send("Input.dispatchTouchEvent", {
      type,
      touchPoints: (spread ? [-1, 1] : []).map((sign, id) => {
        return { id, x: box.x + pivot.x + sign * spread, y: box.y + pivot.y };
      }),
    });
  await touch("touchStart", 30);
  for (const spread of [45, 60, 75, 90]) await touch("touchMove", spread);
  await touch("touchEnd", 0);
  await waitForDraw(page);
  assert.ok(Math.abs((await page.evaluate(async () => (await ready).map.camera.zoom)) - 3) < 0.05);
  assert.ok(Math.abs((await pixelOfCell(page, 80, 40)).x - pivot.x) < 2);
  assert.ok(await page.isHidden("#actor-title"));

  await pickCell(page, 70, 45);
  assert.match(await textOf(page, "#pointed"), /^70, 45 · unseen · height 0/);
  await pressButton(page, "Help");
  await pickCell(page, 80, 40);
  assert.equal(await textOf(page, "#actor-title"), "Actor 21");
  for (const id of ["#actor-title", "#verdicts", "#map", "#play", "#scrub", "#timelines"]) {
    await assertInView(page.locator(id));
  }
});

testOnBothDevices(
  "keys work the control that has the focus",
  [...RUINS, "--html-every", "10"],
  async (page) => {
    await press(page, "Tab", "Tab", " ");
    assert.equal(await textOf(page, "#sides [aria-pressed=true]"), "Team 0");
    assert.equal(await textOf(page, "#play"), "Play");
    await press(page, "Tab", "Tab", "Tab");
    assert.equal(await focusedId(page), "map");
    await press(page, "n");
    assert.equal(await textOf(page, "#actor-title"), "Actor 1");

    await page.getByRole("button", { name: "Matrix" }).focus();
    await press(page, "Enter");
    await press(page, "Tab", "Tab");
    assert.equal(await focusedId(page), "matrix");
    await press(page, "ArrowDown", "ArrowRight");
    assert.equal(await textOf(page, "#actor-title"), "Actor 2");
    assert.equal(await shownFrame(page), "1");

    await page.focus("#scrub");
    await press(page, "ArrowRight");
    assert.equal(await page.getAttribute("#scrub", "aria-valuetext"), "Frame 11");
    await page.focus("#speed");
    await press(page, "End");
    assert.equal(await page.inputValue("#speed"), "600");
    assert.equal(await shownFrame(page), "11");
  },
);

const teamName = (/** @type {number} */ i) => `The Most Honourable Company of Scouts ${i}`;
const ROWS = Array.from(
  { length: 16 },
  (_, i) => `1,${i},${teamName(i)},${2 + 2 * i},${3 + (i % 4)}\n`,
);
const TEAMS = scratchFile("teams.csv", `frame,id,team,x,y\n${ROWS.join("")}`);

testOnBothDevices(
  "the chosen one of 16 long team names is in view",
  ["run", "--trace", TEAMS, "--grid", "36x12", "--sight", "3"],
  async (page) => {
    await press(page, "n");
    for (let team = 0; team < 16; team++) {
      await press(page, "t");
      const chosen = page.locator("#sides [aria-pressed=true]");
      assert.equal(await chosen.textContent(), teamName(team));
      assert.ok(await chosen.evaluate((node) => node.scrollWidth <= node.clientWidth));
      await assertInView(chosen);
      await assertInView(page.locator("#timelines [aria-current=true]"));
    }
    await assertInView(page.locator("#play"));
    await screenshot(page, "many-teams");
  },
);

testOnBothDevices("a page that is cut short or damaged says so", RUINS, async (page) => {
  const text = readFileSync(fileURLToPath(page.url()), "utf8");
  const data = text.indexOf('<script id="data"');
  const cuts = [text.indexOf("<style>") + 99, data - 500, data + 5000, text.length - 5000];
  /** @type {[string, RegExp][]} */
  const copies = cuts.map((end) => [text.slice(0, end), /cut short/]);
  copies.push([text.slice(0, data + 5000) + text.slice(data + 6000), /cannot be read/]);
  for (const [i, [content, message]] of copies.entries()) {
    await page.goto(pathToFileURL(scratchFile(`damaged-${i}.html`, content)).href);
    assert.match(await textOf(page, "[role=alert]"), message);
    await assertInView(page.getByRole("alert"));
  }
});
