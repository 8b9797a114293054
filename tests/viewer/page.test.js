// Tests that the page of --html replays the match, in a browser.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { test } from "node:test";
import {
  colourOfCell,
  COMMAND,
  DATA,
  fact,
  pickCell,
  pixelOfCell,
  press,
  scratchFile,
  screenshot,
  scrubTo,
  shownFrame,
  textOf,
  waitForDraw,
  waitForViewer,
  withPage,
} from "./browser.js";
import { assertPageAgrees } from "./events.js";

// Actor 1 sees 2. A wall, and later a gate, comes between them while neither moves.
const WALL_SCENARIO = `grid 30 12
spawn 1 team=0 x=3 y=5 sight=8
spawn 2 team=1 x=9 y=5 sight=2
spawn 3 team=1 x=25 y=5 sight=2
step
wall 6 0 6 11
step
clear 6 0 6 11
step
spawn 4 team=none x=6 y=6 size=1x12 blocks=1
step
remove 4
step
`;

const wallGame = () => ["run", scratchFile("wall.scenario", WALL_SCENARIO)];

test("a page agrees with its events, whichever way it is scrubbed", () =>
  withPage(["run", "docs/scenarios/ruins.scenario"], async (page, events) => {
    const compared = await assertPageAgrees(page, events, 12);
    for (const kind of ["cell", "explored", "actor", "contact", "ghost", "pair"]) {
      assert.ok(compared.includes(`\n${kind} `), `no ${kind} was compared`);
    }
    await scrubTo(page, 119);
    await press(page, "n", "n");
    await screenshot(page, "ruins");
    await press(page, "t", "t", "Escape");
    await screenshot(page, "ruins-team");
  }));

test("a long page agrees with its events across checkpoints", () =>
  withPage(["run", "docs/scenarios/slab.scenario"], async (page, events) => {
    await assertPageAgrees(page, events, 8);
    assert.ok(await page.evaluate(async () => (await ready).replay.checkpoints.length > 1));
    await scrubTo(page, 150);
    await press(page, "n");
    await screenshot(page, "slab");
  }));

test("a thinned and cut page has its first and last frame, and agrees too", () =>
  withPage(
    ["demo", "--html-from", "20", "--html-to", "135", "--html-every", "50"],
    async (page, events) => {
      assert.deepEqual(
        await page.evaluate(async () => (await ready).data.entries.map(({ frame }) => frame)),
        ["20", "70", "120", "135"],
      );
      await assertPageAgrees(page, events, 4);
    },
  ));

test("the chart's counts are those of the events", () =>
  withPage(["demo"], async (page, events) => {
    await scrubTo(page, 89);
    for (const kind of ["Cell", "Actor", "Pair"]) {
      const count = events.match(new RegExp(`^90,\\d*,${kind}_`, "gim"))?.length ?? 0;
      assert.equal(await fact(page, `${kind} deltas`), String(count));
    }
    assert.match(await fact(page, "Step time"), /^[1-9][\d.]* (\u00b5s|ms)$/);
  }));

for (const matrix of [[], ["--response", "1"]]) {
  test(`a clicked actor's footprint follows edits and blockers ${matrix.join(" ")}`, () =>
    withPage([...wallGame(), ...matrix], async (page) => {
      const unselected = await colourOfCell(page, 4, 2);
      await pickCell(page, 3, 5);
      assert.equal(await textOf(page, "#actor-title"), "Actor 1");
      assert.notDeepEqual(await colourOfCell(page, 4, 2), unselected);
      assert.equal(await textOf(page, "#seen-by"), "nobody");
      for (const seen of ["2", "nobody", "2", "4", "2"]) {
        assert.equal(await textOf(page, "#sees"), seen);
        await press(page, "ArrowRight");
      }
      await press(page, "Escape");
      assert.deepEqual(await colourOfCell(page, 4, 2), unselected);
    }));
}

test("an edit of terrain is drawn from its frame on, and undone by going back", () =>
  withPage(wallGame(), async (page) => {
    const open = await colourOfCell(page, 6, 4);
    await press(page, "ArrowRight");
    assert.ok((await colourOfCell(page, 6, 4))[1] < open[1] - 50);
    await page.locator("#map").hover({ position: await pixelOfCell(page, 6, 4) });
    assert.equal(await textOf(page, "#pointed"), "6, 4 · visible · height 0 · wall");
    await press(page, "Home");
    assert.deepEqual(await colourOfCell(page, 6, 4), open);
  }));

test("a team's side shows only what that team knows", () =>
  withPage(wallGame(), async (page) => {
    assert.deepEqual(await colourOfCell(page, 25, 5), [230, 159, 0, 255]);
    await page.getByRole("button", { name: "Team 0" }).click();
    await waitForDraw(page);
    assert.deepEqual(await colourOfCell(page, 9, 5), [230, 159, 0, 255]);
    assert.deepEqual(await colourOfCell(page, 25, 5), await colourOfCell(page, 17, 1));
    assert.equal(await fact(page, "Actors seen"), "2");
    await pickCell(page, 25, 5);
    assert.ok(await page.isHidden("#actor-title"));
    assert.equal(await textOf(page, "#pointed"), "25, 5 · unseen");
  }));

test("it plays, pauses, steps and scrubs", () =>
  withPage(["demo"], async (page) => {
    await press(page, " ");
    await page.waitForFunction(() => element("scrub", HTMLInputElement).valueAsNumber > 2);
    await page.getByRole("button", { name: "Pause" }).click();
    await waitForDraw(page);
    const paused = await shownFrame(page);
    await page.waitForTimeout(150);
    assert.equal(await shownFrame(page), paused);

    await press(page, "Home", "Shift+ArrowRight", "ArrowLeft");
    assert.equal(await shownFrame(page), "10");
    await page.locator("#chart").click({ position: { x: 1, y: 5 } });
    await waitForDraw(page);
    assert.equal(await shownFrame(page), "1");
    await page.selectOption("#speed", "600");
    await page.getByRole("button", { name: "Play" }).click();
    await page.waitForFunction(() => element("frame", HTMLInputElement).value === "141");
    assert.equal(await textOf(page, "#play"), "Play");
  }));

test("the wheel zooms about the pointer, a drag pans, and F undoes both", () =>
  withPage(wallGame(), async (page) => {
    const [pivot, other] = [await pixelOfCell(page, 9, 5), await pixelOfCell(page, 3, 5)];
    await page.locator("#map").hover({ position: pivot });
    await page.mouse.wheel(0, -100);
    await waitForViewer(page, ({ map }) => map.camera.zoom > 1);
    assert.ok(Math.abs((await pixelOfCell(page, 9, 5)).x - pivot.x) < 1);
    assert.ok((await pixelOfCell(page, 3, 5)).x < other.x - 50);

    await page.mouse.down();
    await page.locator("#map").hover({ position: { x: pivot.x + 100, y: pivot.y } });
    await page.mouse.up();
    await waitForDraw(page);
    assert.ok(Math.abs((await pixelOfCell(page, 9, 5)).x - pivot.x - 100) < 2);
    assert.ok(await page.isHidden("#actor-title"));
    await press(page, "f");
    assert.deepEqual(await pixelOfCell(page, 3, 5), other);
  }));

test("a game without frames or actors still makes a page", () =>
  withPage(["run", scratchFile("empty.scenario", "grid 3 2\n")], async (page) => {
    await press(page, " ", "n", "End", "t");
    assert.equal(await shownFrame(page), "0");
  }));

// This test is not under tests/cli, because it would take minutes with the sanitizers.
test("page data past the limit is refused, and the old page stays", () => {
  const giants = Array.from(
    { length: 300 },
    (_, id) => `spawn ${id} team=none x=1024 y=1024 sight=1024 flying=1`,
  );
  const game = scratchFile("giants.scenario", `grid 2048 2048\n${giants.join("\n")}\nstep\n`);
  const page = scratchFile("old.html", "old");
  const run = spawnSync(COMMAND, ["run", game, "--html", page], { encoding: "utf8" });
  assert.equal(run.status, 2);
  assert.match(run.stderr, /at frame 1 the page passes its limit of 128 MiB unpacked/);
  assert.equal(readFileSync(page, "utf8"), "old");
});

const REAL_MATCHES = {
  sc2_everdream_1v1: ["--neutral", "0", "--heightmap", `${DATA}/sc2/EverDream506.height.png`],
  sc2_honorgrounds_1v1: ["--neutral", "0", "--heightmap", `${DATA}/sc2/HonorgroundsLE.height.png`],
  microrts_garden64: ["--snapshots", "--map", `${DATA}/traces/microrts_garden64.walls.png`],
};

for (const [name, flags] of Object.entries(REAL_MATCHES)) {
  test(`the page of ${name} agrees with its events`, { skip: !existsSync(DATA) }, () =>
    withPage(["run", "--trace", `${DATA}/traces/${name}.csv`, ...flags], async (page, events) => {
      assert.match(await assertPageAgrees(page, events, 7), /^cell /m);
      const last = Number(await page.getAttribute("#scrub", "max"));
      await scrubTo(page, Math.floor(0.7 * last));
      await screenshot(page, name);
    }),
  );
}
