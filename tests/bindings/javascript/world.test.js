// Tests worlds, maps, terrain, actors and sources. portable-game.test.js covers most commands, so
// these tests are mainly of the calls that read.
import assert from "node:assert/strict";
import { test } from "node:test";
import { Sense, TerrainMap, World } from "sightline";
import { assertStatus, createScene, createWorld, DIVIDER, GRID } from "./support.js";

test("options keep the defaults of C where they are not given", (t) => {
  const world = createWorld(t, { cellSize: 2, senses: { [Sense.RADAR]: { coarseness: 2 } } });
  const { width, teams, cellSize, model, senses } = world.options();
  assert.deepEqual([width, teams, cellSize, model], [30, 2, 2, "levels"]);
  assert.deepEqual([senses[Sense.RADAR].effect, senses[Sense.RADAR].coarseness], ["contact", 2]);
});

test("refresh applies commands in the same frame, and discard drops them", (t) => {
  const { world, scout, guard, sentry } = createScene(t);
  world.actors.remove(guard);
  world.discard();
  world.actors.remove(sentry);
  world.refresh();
  world.check();
  assert.deepEqual(world.actors.list(), [scout, guard]);
  assert.deepEqual([world.frame, world.stats().actors], [1, 2]);
});

test("the memory budget can be changed", (t) => {
  const { world } = createScene(t);
  world.setMemoryBudget(world.memory().total);
  assertStatus(() => world.terrain.height(DIVIDER, 1), "budget");
});

test("a save keeps handles and the attachment, and may omit its map", (t) => {
  const map = new TerrainMap({ ...GRID, heights: new Uint16Array(360).fill(300) });
  const { world, guard } = createScene(t, { map });
  const attachment = Buffer.from("-score").subarray(1);
  const save = world.save({ attachment, omitMap: true });
  assert.equal(Buffer.from(World.attachmentOf(save.buffer)).toString(), "score");
  assertStatus(() => World.load(save), "argument");

  const loaded = World.load(save, { map });
  map.dispose();
  assert.equal(loaded.hash, world.hash);
  assert.equal(loaded.actors.get(guard).id, 2n);
  assert.equal(loaded.terrain.get({ x: 29, y: 11 }).height, 300);
  loaded.dispose();
});

test("a line names the wall that stops it", (t) => {
  const { world, scout } = createScene(t);
  world.terrain.wall(DIVIDER, 9);
  world.step();
  const cell = { x: 6, y: 5 };
  const ground = { height: 0, wallTop: 9, brush: 0, wall: true, blocked: false };
  assert.deepEqual(world.terrain.get(cell), ground);
  const stopped = { obstacle: "wall", cell };
  assert.deepEqual(world.terrain.lineFromActor(scout, { x: 9, y: 5 }), stopped);
  assert.deepEqual(world.terrain.lineBetween({ x: 3.5, y: 5.5 }, 1, { x: 9.5, y: 5.5 }), stopped);
});

test("set changes only what it is given, and the result of get can be spawned", (t) => {
  // With this origin, the position (0, 0) is in another cell than (0, 0).
  const world = createWorld(t, { origin: { x: -5, y: -5 } });
  const actor = world.actors.spawn({ id: 2n ** 64n - 1n, sight: 3, eye: 7, ghost: true });
  world.step();
  const before = world.actors.get(actor);
  assert.deepEqual([before.id, before.cell, before.reach], [2n ** 64n - 1n, { x: 5, y: 5 }, 9]);
  world.actors.set(actor, { stealth: true, eye: undefined });
  const copy = world.actors.spawn(before);
  world.step();
  assert.deepEqual(world.actors.get(actor), { ...before, stealth: true });
  assert.deepEqual(world.actors.get(copy), before);
});

test("a footprint has a byte for each cell of its window", (t) => {
  const world = createWorld(t);
  const actor = world.actors.spawn({ cell: { x: 4, y: 5 }, reach: 1 });
  const blind = world.actors.spawn();
  world.step();
  assert.deepEqual(world.actors.footprint(actor), {
    window: { x0: 3, y0: 4, x1: 5, y1: 6 },
    cells: Uint8Array.of(0, 1, 0, 1, 1, 1, 0, 1, 0),
  });
  assert.equal(world.actors.footprint(blind).cells.length, 0);
  assert.deepEqual(world.actors.viewersOf({ x: 5, y: 5 }), [actor]);
});

test("a batch moves many actors, and a long list is returned whole", (t) => {
  const world = createWorld(t);
  const actors = Array.from({ length: 1000 }, () => world.actors.spawn());
  const positions = Float64Array.from({ length: 2000 }, (_, i) => (i < 1400 ? 7.5 : 2.5));
  world.actors.moveMany(BigUint64Array.from(actors), positions);
  world.step();
  assert.deepEqual(world.actors.inCell({ x: 7, y: 7 }), actors.slice(0, 700));
});

test("a source covers cells for its team", (t) => {
  const { world, scout } = createScene(t);
  const radar = world.sources.add({ follow: scout, sense: Sense.RADAR, radius: 5 });
  const flare = world.sources.add({ team: 1, position: { x: 1, y: 1 }, radius: 2 });
  world.sources.set(radar, { radius: 25 });
  world.step();
  assert.deepEqual([world.sources.get(radar).follow, world.sources.get(radar).reach], [scout, 625]);
  assert.equal(world.sources.get(flare).follow, null);
  const covers = (team) => world.sources.covers(Sense.RADAR, team, { x: 25, y: 5 });
  assert.deepEqual([covers(0), covers(1)], [true, false]);
});

test("options that an object inherits are used like its own", (t) => {
  class Settings {
    width = 8;
    height = 8;
    get teams() {
      return 5;
    }
  }
  const large = new World(new Settings());
  t.after(() => large.dispose());
  assert.equal(large.options().teams, 5);

  const { world, scout } = createScene(t);
  assert.equal(world.queries.nearestEnemies(scout).length, 1);
  assert.deepEqual(world.queries.nearestEnemies(scout, Object.create({ within: 1 })), []);
  world.pairs.enable(Object.create({ response: 7 }));
  world.step();
  assert.equal(world.pairs.options().response, 7);
});
