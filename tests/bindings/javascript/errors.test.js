// Tests how the package reports the C library's failures and the user's wrong values.
import assert from "node:assert/strict";
import { test } from "node:test";
import { TerrainMap, World } from "sightline";
import { View } from "sightline/view";
import { assertStatus, createScene, createWorld, GRID } from "./support.js";

test("a failure in C has its status and the library's text", (t) => {
  const { world, scout, guard } = createScene(t);
  assertStatus(() => world.actors.spawn({ cone: 0 }), "argument", /cone is 0/);
  assertStatus(() => world.teams.deltas(2), "argument", /team/);
  assertStatus(() => new World({ width: 16385, height: 1 }), "limit", /16384/);
  assertStatus(() => world.pairs.sees(scout, guard), "state");
  assertStatus(() => world.actors.get(world.actors.spawn()), "pending");
  assertStatus(() => world.save(), "state");
  world.actors.remove(guard);
  assertStatus(() => world.actors.remove(guard), "handle");
  assertStatus(() => new World({ ...GRID, memoryBudget: 100 }), "budget");
});

test("a handle of another world is refused", (t) => {
  const { scout } = createScene(t, { handleTag: 1 });
  const { world } = createScene(t, { handleTag: 2 });
  assertStatus(() => world.actors.get(scout), "handle");
});

test("a truncated or changed save is refused", (t) => {
  const save = createScene(t).world.save();
  assertStatus(() => World.load(save.subarray(0, -1)), "damaged");
  assertStatus(() => World.load(new Uint8Array()), "damaged");
  save[save.length >> 1] ^= 1;
  assertStatus(() => World.load(save), "damaged");
  assertStatus(() => World.attachmentOf(save), "damaged");
});

test("a value that WebAssembly would coerce is refused by name, and queues nothing", (t) => {
  const { world, scout } = createScene(t);
  const { actors, teams } = world;
  const cases = [
    [() => teams.deltas("0"), TypeError, /team is "0"/],
    [() => teams.deltas(2 ** 32), RangeError, /team is 4294967296/],
    [() => teams.deltas(), TypeError, /team is undefined/],
    [() => teams.fog(0, { x: 1.5, y: 0 }), RangeError, /cell\.x is 1\.5/],
    [() => teams.share(0, 1, 1), TypeError, /on is 1, but must be true or false/],
    [() => teams.ally(0), TypeError, /teams is 0, but must be an array/],
    [() => actors.move(scout, { x: NaN, y: 0 }), RangeError, /position\.x is NaN/],
    [() => actors.move(scout, [1, 2]), TypeError, /position is of type Array/],
    [() => actors.remove(Number(scout)), TypeError, /must be a bigint/],
    [() => actors.spawn({ id: -1n }), RangeError, /options\.id is -1n/],
    [() => actors.spawn({ sigth: 3 }), TypeError, /options\.sigth is not an option/],
    [() => actors.spawn({ cell: { x: 1, y: 1 }, sight: 3 }), TypeError, /give reach/],
    [() => actors.set(scout, { width: 2 }), TypeError, /both width and height/],
    [() => actors.moveMany([scout], new Float64Array(1)), RangeError, /must have 2/],
    [() => actors.moveMany([scout], new Float32Array(2)), TypeError, /Float64Array/],
    [() => new World({ ...GRID, model: "hills" }), TypeError, /one of "open", "levels"/],
    [() => new World({ ...GRID, threads: 2 }), TypeError, /threads is not an option/],
    [() => new World({ map: {} }), TypeError, /a TerrainMap/],
    [() => new TerrainMap({ ...GRID, walls: new Uint8Array(3) }), RangeError, /must have 360/],
    [() => World.load("save"), TypeError, /Uint8Array/],
    [() => new View(GRID), TypeError, /options\.team is undefined/],
  ];
  const save = world.save();
  for (const [action, { name }, message] of cases) assert.throws(action, { name, message });
  assert.deepEqual(world.save(), save);
});

test("a disposed object refuses every use but another dispose", (t) => {
  const map = new TerrainMap(GRID);
  const world = createWorld(t, { map });
  const view = new View({ ...GRID, team: 0 });
  for (const object of [map, world, view]) {
    object[Symbol.dispose]();
    object.dispose();
  }
  assert.throws(() => new World({ map }), /the map has been disposed/);
  assert.throws(() => world.hash, /the world has been disposed/);
  assert.throws(() => world.actors.spawn(), /the world has been disposed/);
  assert.throws(() => view.texture(), /the view has been disposed/);
});
