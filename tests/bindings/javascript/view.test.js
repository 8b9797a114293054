// Tests a view against the world that sends it packets.
import assert from "node:assert/strict";
import { test } from "node:test";
import { Sense } from "sightline";
import { View } from "sightline/view";
import { assertStatus, createScene, DIVIDER, GRID } from "./support.js";

function createView(t, team = 0) {
  const view = new View({ ...GRID, team });
  t.after(() => view.dispose());
  return view;
}

test("a view knows actors, ghosts and contacts by the server's wire ids", (t) => {
  const { world, scout, guard, sentry } = createScene(t);
  const view = createView(t);
  world.actors.set(guard, { ghost: true });
  world.step();
  view.apply(world.wire.encode(0).buffer);
  const id = world.wire.id(0, guard);
  assert.deepEqual(view.known().actors[1], { id, type: 2, reason: "entered" });
  assert.deepEqual(world.wire.actor(0, id), { actor: guard, ghost: false });
  assert.deepEqual([world.wire.id(0, sentry), world.wire.actor(0, 999)], [null, null]);

  world.terrain.wall(DIVIDER);
  world.sources.add({ follow: scout, sense: Sense.RADAR, radius: 25 });
  world.step();
  view.apply(world.wire.encode(0));
  const { gained, lost } = view.changes();
  assert.deepEqual([view.frame, view.revision], [3, 2]);
  assert.deepEqual(lost.actors, [{ id, type: 2, reason: "left" }]);
  assert.deepEqual([gained.ghosts[0].id, gained.ghosts[0].position], [id, { x: 9.5, y: 5.5 }]);
  assert.deepEqual(gained.contacts.at(-1), { x: 25, y: 5 });
  assert.deepEqual(world.wire.actor(0, id), { actor: guard, ghost: true });
  assert.deepEqual(world.wire.get(0).lost.actors, [
    { actor: guard, gameId: 2n, wireId: id, type: 2, reason: "left" },
  ]);
});

test("a bad packet changes nothing, and a snapshot recovers from a lost one", (t) => {
  const { world, scout } = createScene(t);
  const view = createView(t);
  const first = world.wire.encode(0);
  assertStatus(() => view.apply(first.subarray(0, -1)), "damaged");
  assertStatus(() => view.apply(world.wire.encode(1)), "argument", /team/);
  view.apply(first);
  const fog = view.texture();

  world.actors.move(scout, { x: 20, y: 5 });
  world.step();
  world.wire.encode(0);
  world.step();
  assertStatus(() => view.apply(world.wire.encode(0)), "sequence");
  assert.deepEqual(view.texture(), fog);
  view.apply(world.wire.snapshot(0));
  assert.deepEqual([fog[5 * GRID.width + 20], view.texture()[5 * GRID.width + 20]], [0, 2]);
});

test("a texture takes shades, and writes only the part of its rectangle in the grid", (t) => {
  const view = createView(t);
  view.apply(createScene(t).world.wire.encode(0));
  const target = new Uint8Array(GRID.width * GRID.height).fill(7);
  const rect = { x0: -4, y0: 5, x1: 13, y1: 5 };
  assert.equal(view.texture({ target, rect, shades: [10, 20, 30] }), target);
  const expected = new Uint8Array(target.length).fill(7).fill(30, 150, 162).fill(10, 162, 164);
  assert.deepEqual(target, expected);
  view.texture({ target, rect: { x0: 0, y0: 0, x1: -1, y1: -1 } });
  assert.deepEqual(target, expected);
  assert.throws(() => view.texture({ target: new Uint8Array(9) }), /must have 360/);
});
