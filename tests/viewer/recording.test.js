// Tests the page of a replayed recording.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import {
  activate,
  BUILD,
  fact,
  listed,
  pickCell,
  press,
  scratchFile,
  screenshot,
  setHash,
  shownFrame,
  sightline,
  testOnBothDevices,
  textOf,
  withPage,
} from "./browser.js";
import { assertPageAgrees } from "./events.js";

/**
 * Records a game, and returns the command that replays it.
 * @param {string[]} command
 */
function recorded(command) {
  const path = scratchFile("game.rec", "");
  sightline(...command, "--record", path);
  return ["run", "--replay", path];
}

test("a replayed scenario's page agrees with the played game, and gives its causes", () => {
  const ruins = ["run", "docs/scenarios/ruins.scenario"];
  return withPage(recorded(ruins), async (page) => {
    await assertPageAgrees(page, sightline(...ruins, "--events", "-"), 5);
    await setHash(page, "frame=120&side=0&actor=205");
    assert.equal(await fact(page, "Line"), "a wall at (72, 39)");
  });
});

test("a replayed trace's page has its names and frame numbers", () => {
  const trace = scratchFile("late.csv", "frame,id,team,x,y\n10,ant,red,1,1\n25,bee,blue,7,1\n");
  const command = recorded(["run", "--trace", trace, "--grid", "9x9", "--sight", "3"]);
  return withPage(command, async (page) => {
    await setHash(page, "frame=10&side=blue&actor=ant");
    assert.equal(await textOf(page, "#cause"), "The team is not in the game yet.");
    await press(page, "ArrowRight");
    assert.equal(await shownFrame(page), "25");
    assert.equal(await textOf(page, "#verdict h3"), "Hidden from blue");
    assert.equal(await fact(page, "Nearest viewer"), "beeat (7, 1)");
  });
});

test("the page of the ENet example's recording agrees with its events, and gives causes", () => {
  const path = scratchFile("enet.rec", "");
  const flags = ["--port", "0", "--rate", "0", "--console", "--record", path];
  execFileSync(`${BUILD}/enet-server`, flags, { input: "step 200\nquit\n" });
  return withPage(["run", "--replay", path], async (page, events) => {
    assert.match(await assertPageAgrees(page, events, 6, { startsFromState: true }), /^contact /m);
    await setHash(page, "frame=1&side=0&actor=1");
    assert.equal(await textOf(page, "#cause"), "Its team shares its sight with this one.");
    await setHash(page, "frame=1&side=0&actor=2");
    assert.equal(await textOf(page, "#verdict h3"), "Hidden from Team 0");
    assert.equal(await fact(page, "Line"), "out of range");
    await press(page, "]");
    await screenshot(page, "enet");
    await press(page, "End");
    assert.equal(await shownFrame(page), "200");
  });
});

// record_server.c plays this match.
const SERVER = [
  "run",
  "--replay",
  scratchFile("server.rec", execFileSync(`${BUILD}/record-server`)),
];
const SCOUT = "18446744073709551615";

testOnBothDevices("a server's page has numbered teams and the game's ids", SERVER, async (page) => {
  const sides = await page.locator("#sides button").allTextContents();
  assert.deepEqual(sides, ["All sides", "Team 0", "Team 1", "Team 2"]);
  assert.equal(await shownFrame(page), "3");
  await setHash(page, "frame=3&side=0");
  await pickCell(page, 34, 5);
  assert.equal(await textOf(page, "#actor-title"), "Actor 9");
  assert.equal(await fact(page, "Ghost"), "at (34, 5), 2 steps old");

  await setHash(page, "frame=5&side=0&actor=7&spawn=2");
  assert.equal(await textOf(page, "#verdict h3"), "Visible to Team 0");
  await setHash(page, "frame=5&side=0&actor=7&spawn=1");
  assert.equal(await fact(page, "Line"), "a wall at (8, 5)");
  assert.equal(await fact(page, "Traits"), "ground, kind 20, leaves a ghost");
  await screenshot(page, "server");
  await activate(page.locator("#verdict").getByRole("button", { name: SCOUT }));
  assert.equal(await textOf(page, "#actor-title"), `Actor ${SCOUT}`);
});

testOnBothDevices("a server's page says when its pairs are left out", SERVER, async (page) => {
  await setHash(page, `frame=3&actor=${SCOUT}`);
  assert.match(await textOf(page, "#pair-note"), /^The matrix is off/);
  await press(page, "ArrowRight");
  assert.match(await textOf(page, "#pair-note"), /raycast.*leaves out/);
  assert.deepEqual(await listed(page, "sees"), ["7", "7"]);
  await screenshot(page, "pairs-left-out");
  await press(page, "Escape");
  assert.equal(await fact(page, "Pairs"), "left out of the recording");
});
