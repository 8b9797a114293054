// Tests the calls that tell what a team knows, and the searches for targets.
import assert from "node:assert/strict";
import { test } from "node:test";
import { Kind, Sense } from "sightline";
import { createScene, DIVIDER, GRID } from "./support.js";

test("cell deltas, bitmaps and single cells agree", (t) => {
  const { world } = createScene(t);
  world.terrain.wall(DIVIDER);
  world.step();
  const { cells } = world.teams.deltas(0);
  const [visible, explored] = [world.teams.visibleCells(0), world.teams.exploredCells(0)];
  const seen = new Set();
  for (let y = 0; y < GRID.height; y++) {
    for (let x = 0; x < GRID.width; x++) {
      const bitOf = (bitmap) => (bitmap[y * 4 + (x >> 3)] >> (x & 7)) & 1;
      const fog = world.teams.fog(0, { x, y });
      assert.equal(fog, ["unseen", "explored", "visible"][bitOf(visible) + bitOf(explored)]);
      const patch = cells.find((delta) => delta.x === (x & ~7) && delta.y === (y & ~7));
      const hidden = ((patch?.hidden ?? 0n) >> BigInt(8 * (y & 7) + (x & 7))) & 1n;
      assert.equal(hidden === 1n, fog === "explored");
      seen.add(fog);
    }
  }
  assert.equal(seen.size, 3);
});

test("an actor behind a new wall is hidden, leaves a ghost and is explained", (t) => {
  const { world, scout, guard } = createScene(t);
  world.actors.set(guard, { ghost: true });
  world.step();
  assert.equal(world.teams.sees(0, guard), true);
  assert.equal(world.teams.explain(0, scout).nearest, null);
  world.terrain.wall(DIVIDER);
  world.step();

  const { hidden, ghostsAdded } = world.teams.deltas(0);
  assert.deepEqual(hidden, [{ actor: guard, id: 2n, reason: "left" }]);
  assert.deepEqual([ghostsAdded[0].actor, ghostsAdded[0].cell], [guard, { x: 9, y: 5 }]);
  assert.deepEqual(world.teams.ghosts(0), ghostsAdded);
  assert.equal(world.teams.sees(0, guard), false);
  const { rule, nearest } = world.teams.explain(0, guard);
  assert.deepEqual([rule, nearest.actor, nearest.line.obstacle], ["blocked", scout, "wall"]);
  assert.deepEqual(world.teams.lines(0, guard), [nearest]);
});

test("sets of teams are arrays of their numbers", (t) => {
  const { world, scout, sentry } = createScene(t, { teams: 256 });
  world.sources.add({ follow: scout, sense: Sense.RADAR, radius: 25 });
  world.teams.ally([1, 70, 255]);
  world.step();
  assert.deepEqual(world.teams.contacts(0), [sentry]);
  assert.deepEqual(world.teams.knowing(sentry), { visible: [1, 70, 255], contact: [0] });
  assert.deepEqual(world.teams.sharing(70), { sharesWith: [1, 255], spectator: false });
});

test("queries list actors through a filter", (t) => {
  const { world, scout, guard, sentry } = createScene(t);
  const { queries } = world;
  assert.deepEqual(queries.sees(scout), [guard]);
  assert.deepEqual(queries.sees(scout, { skipTeams: [1] }), []);
  assert.deepEqual(queries.seenBy(guard), []);
  assert.deepEqual(queries.seenBy(guard, { unseenToo: true }), [scout]);
  assert.deepEqual(queries.inDisc(1, { x: 24, y: 5 }, 3), [sentry]);
  assert.deepEqual(queries.inRect(0, { x0: 5, y0: 0, x1: 29, y1: 11 }), [guard]);
});

test("searches return each asker's targets, the nearest first", (t) => {
  const { world, scout, guard, sentry } = createScene(t);
  const near = { actor: guard, id: 2n, distance: 6, contact: false };
  const far = { actor: sentry, id: 3n, distance: 22, contact: false };
  const search = { k: 3, eyes: "team", unseenToo: true };
  assert.deepEqual(world.queries.nearestEnemies(scout), [near]);
  assert.deepEqual(world.queries.nearestEnemies(scout, search), [near, far]);
  const askers = [{ actor: scout, range: 10 }, { actor: scout, kinds: Kind.AIR }, { actor: scout }];
  assert.deepEqual(world.queries.findTargets(askers, search), [[near], [], [near, far]]);
  assert.deepEqual(world.queries.findTargets([]), []);
});
