// Tests finding, picking and following an actor, and the address that keeps the view.
import assert from "node:assert/strict";
import { test } from "node:test";
import {
  activate,
  assertInView,
  boxOf,
  colourOfCell,
  fact,
  listed,
  open,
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
  waitForViewer,
  withPage,
} from "./browser.js";

/** @import { Page } from "playwright-core" */

const RUINS = ["run", "docs/scenarios/ruins.scenario"];
const SLAB = ["run", "docs/scenarios/slab.scenario"];

// Actor 2 walks through the sight of actor 1, from frame 16 to frame 26. Actor 23 comes later.
const PASSING = scenario(
  "passing",
  `grid 200 40
spawn 1 team=0 x=40 y=20 sight=5
spawn 2 team=1 x=20 y=20
spawn 12 team=1 x=100 y=23
step
walk 2 dx=80 dy=0 frames=80
step 60
spawn 23 team=1 x=5 y=5
step 20
`,
);

/** @param {Page} page */
const title = (page) => textOf(page, "#actor-title");

/** @type {(page: Page, name: string) => Promise<void>} */
const chooseSide = (page, name) => activate(page.locator("#sides").getByRole("button", { name }));

/**
 * @param {Page} page
 * @param {string} text
 */
async function search(page, text) {
  await activate(page.locator("#search-text"));
  await page.keyboard.type(text);
}

/**
 * @param {Page} page
 * @param {number} x
 * @param {number} y
 */
async function assertInMiddle(page, x, y) {
  const [pixel, box] = [await pixelOfCell(page, x, y), await boxOf(page.locator("#map"))];
  assert.ok(Math.hypot(pixel.x - box.width / 2, pixel.y - box.height / 2) < 2);
}

/**
 * Returns the page's address, once it has caught up with the view.
 * @param {Page} page
 */
async function settledAddress(page) {
  await waitForViewer(page, ({ address }) => location.hash === address.format());
  return page.evaluate(() => location.href);
}

testOnBothDevices("an actor stays selected on a side that does not see it", RUINS, async (page) => {
  await typeFrame(page, 120);
  await pickCell(page, 83, 34);
  assert.match(await textOf(page, "#verdicts"), /^Team 0hiddenwallTeam 1visibleown actor$/);
  await screenshot(page, "all-sides");
  await chooseSide(page, "Team 0");
  assert.equal(await title(page), "Actor 205");
  assert.equal(await textOf(page, "#verdict h3"), "Hidden from Team 0");
  assert.equal(await fact(page, "Nearest viewer"), "100at (69, 40)");
  assert.equal(await fact(page, "Distance"), "15.2 cells, with sight 15.5");
  assert.equal(await fact(page, "Line"), "a wall at (72, 39)");
  await assertInView(page.locator("#verdict"));
  assert.deepEqual(await textsOnCanvas(page, "map"), ["205 · hidden", "100"]);

  await setHash(page, "frame=120&side=0&actor=205&x=76&y=37&zoom=5");
  // This point is two thirds of the way from the viewer to the wall.
  const [red, green] = await colourOfCell(page, 71, 39.33);
  assert.ok(red > green + 60, "the line is not drawn");
  await screenshot(page, "hidden-actor");
});

testOnBothDevices("the search finds an actor by id, in any frame", PASSING, async (page) => {
  await search(page, "2");
  assert.deepEqual(await page.locator("#search-results .name").allTextContents(), [
    "2",
    "23",
    "12",
  ]);
  await screenshot(page, "search");
  await press(page, "Enter");
  assert.equal(await title(page), "Actor 2");

  await setHash(page, "x=190&y=20&zoom=8");
  await search(page, "23");
  await activate(page.locator("#search-results button"));
  assert.equal(await title(page), "Actor 23");
  assert.equal(await shownFrame(page), "62");
  await assertInMiddle(page, 5, 5);

  await search(page, "tn");
  assert.equal(await textOf(page, "#search-results"), "No actor has such an id.");
  assert.equal(await title(page), "Actor 23");
});

testOnBothDevices(
  "the camera follows an actor, and labels name the rest",
  PASSING,
  async (page) => {
    await setHash(page, "actor=2&x=20&y=20&zoom=8");
    await pressButton(page, "Follow");
    await page.selectOption("#speed", "600");
    await pressButton(page, "Play");
    await page.waitForFunction(() => element("frame", HTMLInputElement).value === "81");
    await assertInMiddle(page, 100, 20);
    assert.deepEqual(await textsOnCanvas(page, "map"), ["2", "12"]);
    await pressButton(page, "Labels");
    assert.deepEqual(await textsOnCanvas(page, "map"), ["2"]);
    await pressButton(page, "Fit");
    assert.equal(await page.getAttribute("#follow", "aria-pressed"), "false");
  },
);

testOnBothDevices("each team's timeline leads to where it saw and lost", PASSING, async (page) => {
  await setHash(page, "side=0&actor=2");
  const spans = await page.$$eval("#timelines .track", (tracks) =>
    tracks.map((track) => [...track.children].map((span) => span.getAttribute("title"))),
  );
  assert.deepEqual(spans, [
    ["hidden: frames 1 to 15", "visible: frames 16 to 26", "hidden: frames 27 to 81"],
    ["visible: frames 1 to 81"],
  ]);
  for (const [word, frame] of [
    ["Next", "16"],
    ["Next", "27"],
    ["Next", "27"],
    ["Previous", "16"],
  ]) {
    await pressButton(page, `${word} change for Team 0`);
    assert.equal(await shownFrame(page), frame);
  }
  assert.equal(await fact(page, "Lost in"), "frame 27");
  await press(page, "]");
  await pressButton(page, "frame 26");
  assert.equal(await shownFrame(page), "26");
  await activate(page.locator("#timelines .visible").first());
  assert.equal(await shownFrame(page), "21");
});

testOnBothDevices("the address keeps the frame, side, actor and camera", RUINS, async (page) => {
  await typeFrame(page, 120);
  await pickCell(page, 83, 34);
  await chooseSide(page, "Team 0");
  await pressButton(page, "Zoom in");
  await press(page, "d", "w");
  const before = await pixelOfCell(page, 83, 34);
  await open(page, await settledAddress(page));
  assert.equal(await shownFrame(page), "120");
  assert.equal(await textOf(page, "#verdict h3"), "Hidden from Team 0");
  assert.equal(await title(page), "Actor 205");
  const after = await pixelOfCell(page, 83, 34);
  assert.ok(Math.hypot(after.x - before.x, after.y - before.y) < 0.5);

  await setHash(page, "frame=x&side=9&actor=%ff&x=NaN&y=1e999&zoom=1e999&refresh=-4&follow=1");
  assert.equal(new URL(await settledAddress(page)).hash, "#frame=1");
});

test("an edit of the address wins over a write that was pending", () =>
  withPage(PASSING, async (page) => {
    await page.evaluate(async () => {
      const { address } = await ready;
      location.hash = "frame=40";
      address.writtenAt = -Infinity;
      address.write();
    });
    await waitForViewer(page, ({ playback }) => playback.index > 0);
    assert.equal(new URL(await settledAddress(page)).hash, "#frame=40");
  }));

const RESPAWN =
  "grid 9 9\nspawn 1 team=0 x=1 y=1\nstep\nremove 1\nstep\nspawn 1 team=0 x=5 y=5\nstep\nmove 1 7 7\nrefresh\n";

testOnBothDevices(
  "the address tells apart refreshes and reused ids",
  scenario("respawn", RESPAWN),
  async (page) => {
    await press(page, "n", "End");
    await open(page, await settledAddress(page));
    assert.equal(await fact(page, "Removed in"), "frame 2");
    await press(page, "n");
    await open(page, await settledAddress(page));
    assert.equal(await fact(page, "Cell"), "7, 7");
  },
);

const MARKUP = "</script><i id=made>x</i><!--&side=%41+#";
const NAMES = scratchFile(
  "<u>&amp;.csv",
  `frame,id,team,x,y\n1,${MARKUP},<b>réd&x=1,1,1\n1,été,b,2,1\n`,
);

testOnBothDevices(
  "names stay text, also in the address",
  ["run", "--trace", NAMES, "--grid", "9x9", "--sight", "3"],
  async (page) => {
    await press(page, "n", "t");
    await open(page, await settledAddress(page));
    assert.equal(await textOf(page, "#title"), "<u>&amp;.csv");
    assert.equal(await title(page), `Actor ${MARKUP}`);
    assert.equal(await textOf(page, "#verdict h3"), "Visible to <b>réd&x=1");
    assert.deepEqual(await listed(page, "sees"), ["été"]);
    await search(page, "<I");
    assert.equal(await textOf(page, "#search-results .name"), MARKUP);
    assert.equal(await page.locator("#made, b, u").count(), 0);
  },
);

testOnBothDevices("a name in a list can be clicked during playback", SLAB, async (page) => {
  await setHash(page, "frame=70&actor=9");
  await pressButton(page, "Play");
  const button = page.locator("#sees").getByRole("button", { name: "8", exact: true });
  await button.focus();
  const from = Number(await shownFrame(page));
  await page.waitForFunction((n) => Number(element("frame", HTMLInputElement).value) > n + 3, from);
  assert.equal(await page.evaluate(() => document.activeElement?.textContent), "8");
  // A person holds the button down for several frames.
  await button.click({ delay: 200 });
  await waitForDraw(page);
  assert.equal(await title(page), "Actor 8");
  await activate(page.locator("#sees").getByRole("button", { name: "7", exact: true }));
  assert.equal(await title(page), "Actor 7");
});

testOnPhone("playback waits for the click that follows a lifted finger", SLAB, async (page) => {
  const moved = await page.evaluate(async () => {
    const { playback } = await ready;
    let now = 0;
    performance.now = () => now;
    playback.toggle();
    /**
     * @param {string[]} types of the events that the panels get
     * @param {number} milliseconds that pass after them
     */
    const movesAfter = (types, milliseconds) => {
      const before = playback.position;
      for (const type of types) {
        element("panels", HTMLElement).dispatchEvent(new Event(type, { bubbles: true }));
      }
      now += milliseconds;
      playback.advance(10);
      return playback.position > before;
    };
    return {
      pressed: movesAfter(["pointerdown"], 5000),
      lifted: movesAfter(["pointerup"], 100),
      clicked: movesAfter(["click"], 10),
      liftedElsewhere: movesAfter(["pointerup"], 10),
      neverClicked: movesAfter(["pointerdown", "pointerup"], 1000),
    };
  });
  assert.deepEqual(moved, {
    pressed: false,
    lifted: false,
    clicked: true,
    liftedElsewhere: true,
    neverClicked: true,
  });
});

const CROWD = Array.from({ length: 28 }, (_, i) => `spawn ${i + 1} team=${i % 2} x=4 y=4\n`);

testOnBothDevices(
  "any of 28 actors in a cell can be picked",
  scenario("crowd", `grid 9 9\n${CROWD.join("")}step\n`),
  async (page) => {
    const picked = new Set();
    for (let click = 0; click < 28; click++) {
      await pickCell(page, 4, 4);
      picked.add(await title(page));
    }
    assert.equal(picked.size, 28);
    assert.equal((await listed(page, "same-cell")).length, 27);
    await activate(page.locator("#same-cell").getByRole("button", { name: "17" }));
    assert.equal(await title(page), "Actor 17");
  },
);

// Team 0 keeps a ghost of actor 2, which is then removed, and has actor 3 on its radar.
const MEMORY = scenario(
  "memory",
  `grid 40 20
spawn 1 team=0 x=10 y=10 sight=4 radar=12
spawn 2 team=1 x=12 y=10 ghost=1
spawn 3 team=1 x=4 y=4
step
move 1 3 13
step
remove 2
step 2
`,
);

for (const flags of [[], ["--html-from", "4"]]) {
  testOnBothDevices(
    `a ghost and a contact give their facts ${flags.join(" ")}`,
    [...MEMORY, ...flags],
    async (page) => {
      await setHash(page, "frame=4&side=0");
      assert.deepEqual(await page.locator("#legend li").allTextContents(), ["ghost", "contact"]);
      await pickCell(page, 12, 10);
      assert.equal(await title(page), "Actor 2");
      assert.equal(await fact(page, "Ghost"), "at (12, 10), 3 steps old");
      assert.equal(
        await fact(page, "Last seen"),
        flags.length ? "in no earlier frame shown" : "frame 1",
      );
      await screenshot(page, "ghost");
      await pickCell(page, 4, 4);
      assert.equal(await title(page), "Actor 3");
      assert.equal(await textOf(page, "#verdict h3"), "A contact of Team 0");
      assert.equal(await fact(page, "Senses"), "radar reaches it");
    },
  );
}
