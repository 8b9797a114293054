// Tests the visibility matrix, its watchers and its callback.
import assert from "node:assert/strict";
import { test } from "node:test";
import { World } from "sightline";
import { assertStatus, createScene, DIVIDER } from "./support.js";

test("the matrix has both directions of a pair, and reports its changes", (t) => {
  const { world, scout, guard } = createScene(t);
  const { pairs } = world;
  pairs.enable({ who: "enemies" });
  world.actors.set(scout, { watcher: true });
  world.step();
  assert.deepEqual([pairs.options().who, pairs.stats().pairs], ["enemies", 1]);
  assert.deepEqual([pairs.sees(scout, guard), pairs.sees(guard, scout)], [true, false]);
  const pair = { distance: 6, age: 0, checked: true, visible: true, aSeesB: false, bSeesA: true };
  assert.deepEqual(pairs.get(guard, scout), pair);
  assert.deepEqual(pairs.checkNow(guard, scout), pair);
  const sight = { watcher: scout, target: guard, watcherId: 1n, targetId: 2n };
  assert.deepEqual(pairs.allWatcherDeltas(), { gained: [sight], lost: [] });

  world.terrain.wall(DIVIDER);
  world.step();
  assert.equal(pairs.visible(scout, guard), false);
  assert.deepEqual(pairs.deltas(), {
    shown: [],
    hidden: [{ a: scout, b: guard, aId: 1n, bId: 2n }],
  });
  assert.deepEqual(pairs.watcherDeltas(scout), { gained: [], lost: [sight] });
});

test("each world asks its own callback, which a load needs again", (t) => {
  const { world, scout, guard } = createScene(t);
  const asked = [];
  const lineOfSight = (viewer, target) => {
    asked.push([viewer.id, target.position.x]);
    return false;
  };
  world.pairs.enable({ lineOfSight });
  world.step();
  assert.deepEqual(asked, [[1n, 9.5]]);

  const loaded = World.load(world.save());
  assertStatus(() => loaded.step(), "state");
  loaded.pairs.setLineOfSight(() => true);
  loaded.step();
  world.step();
  assert.equal(loaded.pairs.sees(scout, guard), true);
  assert.equal(world.pairs.sees(scout, guard), false);
  loaded.dispose();
});

test("a step throws its callback's error after it has made the frame", (t) => {
  const { world, scout, guard } = createScene(t);
  let answer = () => assert.fail("the raycast failed");
  world.pairs.enable({ lineOfSight: () => answer() });
  assert.throws(() => world.step(), /the raycast failed/);
  assert.deepEqual([world.frame, world.pairs.sees(scout, guard)], [2, false]);

  answer = async () => true;
  assert.throws(() => world.step(), /lineOfSight is of type Promise/);
  answer = () => world.dispose();
  assertStatus(() => world.step(), "busy", /own callback/);
  answer = () => true;
  world.step();
  assert.equal(world.pairs.sees(scout, guard), true);
});
