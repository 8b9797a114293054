// Tests the causes that the page gives, and its lists of who sees whom.
import assert from "node:assert/strict";
import { test } from "node:test";
import {
  activate,
  colourOfCell,
  fact,
  listed,
  pickCell,
  press,
  scenario,
  screenshot,
  setHash,
  sightline,
  testOnBothDevices,
  textOf,
  withPage,
} from "./browser.js";
import { assertPageAgrees } from "./events.js";

const SLAB = ["run", "docs/scenarios/slab.scenario"];

testOnBothDevices("a list is whole, with enemies first", SLAB, async (page) => {
  await setHash(page, "frame=9999&actor=9");
  const ids = (await listed(page, "sees")).map(Number);
  const enemies = ids.filter((id) => id > 100);
  assert.equal(ids.length, 116);
  assert.ok(enemies.length > 0 && enemies.length < ids.length);
  assert.deepEqual(ids.slice(0, enemies.length), enemies);
  await screenshot(page, "long-list");
  await activate(page.locator("#sees button").last());
  assert.equal(await textOf(page, "#actor-title"), `Actor ${ids.at(-1)}`);
});

// Actors 2 and 3 stand in the footprint of actor 1, and the middle of actor 4 does not.
const ODD_TARGETS = scenario(
  "odd-targets",
  `grid 40 20
spawn 1 team=0 x=10 y=10 sight=8
spawn 2 team=1 x=12 y=8 stealth=1 sight=8
spawn 3 team=1 x=12 y=12 kinds=underwater
spawn 4 team=1 x=20 y=10 size=7x7
step
`,
);

testOnBothDevices("without a matrix, the lists agree with explain", ODD_TARGETS, async (page) => {
  await setHash(page, "actor=1");
  assert.deepEqual(await listed(page, "sees"), ["4"]);
  assert.deepEqual(await listed(page, "seen-by"), ["2"]);
  const causes = { 2: /stealth/, 3: /its kinds/, 4: /A viewer sees it/ };
  for (const [id, cause] of Object.entries(causes)) {
    await setHash(page, `side=0&actor=${id}`);
    const seen = /team 0 sees/.test(
      sightline("explain", ODD_TARGETS[1], "--team", "0", "--actor", id),
    );
    assert.equal(
      await textOf(page, "#verdict h3"),
      `${seen ? "Visible to" : "Hidden from"} Team 0`,
    );
    assert.equal((await listed(page, "seen-by")).includes("1"), seen);
    assert.match(await textOf(page, "#cause"), cause);
  }
  assert.equal(await fact(page, "Line"), "clear to (17, 10)");
});

testOnBothDevices("pairs that the matrix has not checked say so", SLAB, async (page) => {
  await pickCell(page, 38, 67);
  assert.equal(await textOf(page, "#actor-title"), "Actor 41");
  assert.equal(await textOf(page, "#sees"), "not checked yet");
  assert.equal(await textOf(page, "#seen-by"), "not checked yet");
  assert.match(
    await textOf(page, "#pair-note"),
    /^161 of its pairs are not checked yet.*response 60, range all/,
  );
  await setHash(page, "frame=60&actor=41");
  assert.match(await textOf(page, "#pair-note"), /^Matrix: .* up to 59 frames old/);
});

// All ten actors see each other, so a pair is unchecked exactly while it is not visible.
const SQUAD = Array.from(
  { length: 10 },
  (_, i) => `spawn ${i} team=${i % 2} x=${i} y=1 sight=20 watcher=${Number(i % 4 === 1)}\n`,
);

for (const who of ["all", "enemies", "watchers"]) {
  test(`the unchecked pairs are those that the walk has not reached, with who=${who}`, () =>
    withPage(
      scenario(
        "squad",
        `grid 12 3\npairs budget=4 range=all who=${who}\n${SQUAD.join("")}step 12\n`,
      ),
      async (page) => {
        const counts = [];
        for (let frame = 1; frame <= 12; frame++) {
          await setHash(page, `frame=${frame}&actor=6`);
          counts.push(parseInt(await textOf(page, "#pair-note")) || 0);
          assert.equal(counts.at(-1), 9 - (await listed(page, "sees")).length, `frame ${frame}`);
        }
        assert.ok(counts[0] > 0 && counts[11] === 0);
      },
    ));
}

/**
 * Each case has settings, commands after the two spawns, and team 0's words about actor 2.
 * @type {[string, string, RegExp][]}
 */
const CAUSES = [
  [
    "",
    "override team=0 actor=2 hide",
    /^Hidden.*override hides it.*Without that: A viewer sees it/,
  ],
  [
    "",
    "move 2 30 5\noverride team=0 actor=2 show",
    /^Visible.*override shows it.*25.0 cells, with sight 8.0Lineout of range/,
  ],
  ["", "set 2 team=0", /its own actors/],
  ["", "share 1 0 on", /shares its sight/],
  ["", "set 2 always-visible=1", /always visible/],
  ["", "reveal-all 0 on", /whole map is revealed/],
  ["", "set 2 hide-delay=5\nstep\nmove 2 14 5\nstep", /^Visible.*hide delay.*Frames left: 3/],
  ["", "move 2 30 5\nreveal team=0 actor=2 frames=9", /revealed to the team.*Frames left: 8/],
  ["", "set 2 passenger=1", /is a passenger/],
  ["", "move 2 -4 5", /off the map/],
  ["", "remove 1", /no viewer that could see it/],
  ["", "set 1 cone=90 facing=180", /outside its cone of 90°, facing 180°/],
  ["", "brush 11 5 11 5 1", /\(11, 5\) is in brush/],
  ["", "height 11 5 11 5 3", /\(11, 5\) is too high, at height 3/],
  ["model terrain", "height 8 0 8 9 7", /the ground at \(8, 5\), of height 7, is above the line/],
  ["", "spawn 3 team=none x=8 y=5 blocks=1 block-top=4", /blocked at \(8, 5\), up to 4, by 3/],
  ["", "spawn 3 team=none x=8 y=5 blocks=1", /blocked at \(8, 5\) by 3/],
  ["", "wall 8 0 8 9 top=300", /a low wall at \(8, 5\), with top 300/],
  [
    "",
    "move 2 30 5\nreveal team=0 x=28 y=5 radius=3 frames=4",
    /a source at \(28, 5\).*2.0 cells, with sight 3.0/,
  ],
  [
    "teams 3",
    "move 2 30 5\nspawn 3 team=2 x=28 y=5 sight=4\nshare 2 0 on",
    /3at \(28, 5\), of Team 2/,
  ],
  ["", "set 2 kinds=air\nwall 8 0 8 9", /^Visible.*with air-sight 8.0/],
  [
    "",
    "move 2 20 5\nset 1 radar=30\nset 2 jammer=3",
    /^Hidden.*radar is jammed by its team's jammer/,
  ],
  [
    "sense seismic effect=contact model=range\nsense jammer jams=radar",
    "move 2 20 5\nset 1 radar=30 seismic=30\nset 2 jammer=3",
    /^A contact.*radar is jammed by its team's jammer; seismic reaches it/,
  ],
  [
    "kind tall\nsense skyline finds=tall with-sight=1 target-height=30",
    "wall 8 0 8 9 top=8\nset 2 kinds=ground+tall",
    /^Visible.*with skyline 8.0Lineclear/,
  ],
  [
    "",
    "move 2 30 5\nsource 1 sight team=0 x=20 y=5 radius=2\nstep\nset-source 1 x=26 radius=5",
    /^Visible.*a source at \(26, 5\).*4.0 cells, with sight 5.0/,
  ],
  [
    "",
    "wall 8 0 8 9 top=8\nsource 1 sight follow=1 radius=7 eye=40",
    /^Visible.*a source on 1at \(5, 5\).*with sight 7.0/,
  ],
  [
    "sense camera coarseness=1",
    "move 2 30 5\nwall 24 0 25 9\nsource 1 camera team=0 x=20 y=5 radius=14",
    /^Hidden.*with camera 14.0Linethe terrain of the 2 × 2 cells at \(24, 4\)/,
  ],
];

for (const [settings, commands, words] of CAUSES) {
  const text = `grid 40 10\n${settings}\nspawn 1 team=0 x=5 y=5 sight=8\nspawn 2 team=1 x=11 y=5\n${commands}\nstep\n`;
  test(`the cause after ${commands.replaceAll("\n", "; ")}`, () =>
    withPage(scenario("cause", text), async (page) => {
      await setHash(page, "frame=99&side=0&actor=2");
      assert.match(await textOf(page, "#verdict"), words);
    }));
}

test("the pairs that a matrix of watchers keeps agree with the events", () =>
  withPage(
    scenario(
      "watchers",
      `grid 12 3\npairs who=watchers\n${SQUAD.join("")}step\nset 1 watcher=0\nstep\nset 2 watcher=1\nstep\n`,
    ),
    async (page, events) => {
      const compared = await assertPageAgrees(page, events, 3);
      assert.match(compared, /^pair 2 4$/m);
      assert.match(compared, /^sight 2 4$/m);
      assert.doesNotMatch(compared, /^pair 4 6$/m);
      await setHash(page, "actor=4");
      assert.ok((await listed(page, "sees")).includes("6"));
      assert.match(await textOf(page, "#pair-note"), /who watchers.*Other pairs are exact/);
    },
  ));

const KNOWLEDGE = `grid 40 20
teams 3
spawn 1 team=0 x=5 y=5 sight=4
spawn 2 team=1 x=7 y=5 ghost=1
spawn 3 team=2 x=35 y=15 sight=2
step
move 1 5 15
step
give-map 0 2
step
explore 2 20 0 25 5 on
explore 0 0 0 5 5 off
step
drop-ghosts 2 0 0 39 19
override team=0 actor=1 hide
step
`;

test("the page shows given maps, explored areas and overrides", () =>
  withPage(scenario("knowledge", KNOWLEDGE), async (page, events) => {
    const compared = await assertPageAgrees(page, events, 5);
    assert.match(compared, /^ghost 2 2 7 5$/m);
    assert.match(compared, /^explored 2 22 3$/m);
  }));

const GATE = `grid 30 10
origin -100 50
cell-size 2
pairs who=watchers
spawn 1 team=0 x=-89 y=61 sight=20 eye=5 watcher=1
spawn 2 team=none x=-83 y=61 size=1x9 blocks=1 block-top=9
step
set 2 block-top=2
step
`;

test("the page shows an origin, a watcher, and a blocker whose top changes", () =>
  withPage(scenario("gate", GATE), async (page) => {
    await press(page, "ArrowRight");
    const unselected = await colourOfCell(page, 12, 5);
    await setHash(page, "frame=1&actor=1");
    assert.equal(await fact(page, "Cell"), "5, 5 (from x=-90 y=60)");
    assert.equal(await fact(page, "Traits"), "ground, watcher");
    assert.match(await textOf(page, "#pair-note"), /who watchers/);
    await press(page, "ArrowRight");
    assert.notDeepEqual(await colourOfCell(page, 12, 5), unselected, "the footprint is stale");
    await pickCell(page, 8, 5);
    assert.equal(await fact(page, "Traits"), "ground, 1 × 9 cells, blocks up to 2");
  }));
