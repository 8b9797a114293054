// Tests that the package frees what it allocates, and survives the growth of its memory.
import assert from "node:assert/strict";
import { test } from "node:test";
import { World } from "sightline";
import { library } from "./node_modules/sightline/lib/world-library.js";
import { assertStatus, createScene, createWorld, GRID } from "./support.js";

const memorySize = () => library.heap.bytes.length;

test("disposed worlds and failed calls leave nothing behind", () => {
  const attachment = new Uint8Array(1 << 16);
  const playMatch = () => {
    const world = new World(GRID);
    world.actors.spawn({ sight: 9 });
    world.step();
    world.wire.encode(0);
    const save = world.save({ attachment });
    World.load(save).dispose();
    assertStatus(() => World.load(save.subarray(0, -1)), "damaged");
    world.dispose();
  };
  for (let i = 0; i < 10; i++) playMatch();
  const size = memorySize();
  for (let i = 0; i < 500; i++) playMatch();
  assert.equal(memorySize(), size);
});

test("results and worlds outlast the growth of the memory", (t) => {
  const { world, scout, guard } = createScene(t);
  const packet = world.wire.encode(0);
  const [copy, size] = [Array.from(packet), memorySize()];
  createWorld(t, { width: 2048, height: 2048, reserveGrids: true });
  assert.ok(memorySize() > size);
  assert.deepEqual(Array.from(packet), copy);
  assert.deepEqual(world.teams.actors(0), [scout, guard]);
});

test("a call that needs more than 4 GiB fails, and leaves the world usable", (t) => {
  const { world, scout, guard } = createScene(t);
  assertStatus(() => world.queries.nearestEnemies(scout, { k: 2 ** 30 }), "memory");
  assert.equal(world.queries.nearestEnemies(scout)[0].actor, guard);
});

test("a world works at addresses above 2 GiB", (t) => {
  // Blocks of decreasing size use up all free memory below that address. None is written to.
  const { malloc, free } = library.exports;
  const blocks = [];
  for (const size of [2 ** 28, 2 ** 20, 2 ** 12, 8]) {
    let address;
    while ((address = malloc(size)) > 0) blocks.push(address);
    assert.ok(address < 0);
    free(address);
  }
  t.after(() => blocks.forEach((address) => free(address)));

  const { world, scout, guard } = createScene(t);
  world.pairs.enable({ lineOfSight: (viewer) => viewer.actor === scout });
  world.step();
  assert.deepEqual(world.queries.sees(scout), [guard]);
  assert.equal(world.pairs.deltas().shown[0].b, guard);
  const loaded = World.load(world.save());
  assert.equal(loaded.hash, world.hash);
  loaded.dispose();
});
