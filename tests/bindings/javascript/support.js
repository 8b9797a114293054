// Loads both modules, and builds the small worlds that several test files use.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { init, SightlineError, World } from "sightline";
import { init as initView } from "sightline/view";

await Promise.all([init(), initView()]);

export const GRID = { width: 30, height: 12 };
/** A wall here stands between the scout and the guard of `createScene`. */
export const DIVIDER = { x0: 6, y0: 0, x1: 6, y1: 11 };

/** Creates a world that is disposed of when the test ends. */
export function createWorld(t, options = {}) {
  const world = new World({ ...GRID, ...options });
  t.after(() => world.dispose());
  return world;
}

/**
 * Creates a world in its first frame. Team 0 has the scout, which sees the guard but not the far
 * sentry. Those two are of team 1, and see nobody.
 */
export function createScene(t, options = {}) {
  const world = createWorld(t, options);
  const spawn = (id, team, x, sight) =>
    world.actors.spawn({ id, type: Number(id), team, position: { x, y: 5.5 }, sight });
  const scout = spawn(1n, 0, 3.5, 8);
  const guard = spawn(2n, 1, 9.5, 2);
  const sentry = spawn(3n, 1, 25.5, 2);
  world.step();
  return { world, scout, guard, sentry };
}

export function assertStatus(action, status, message = /./) {
  assert.throws(action, (error) => {
    assert.ok(error instanceof SightlineError, error);
    assert.equal(error.status, status);
    assert.match(error.message, message);
    return true;
  });
}

/** Returns the calls of the game that the C library played; see tests/portable/script.h. */
export function readGameScript() {
  const lines = readFileSync("portable-game.jsonl", "utf8").trimEnd().split("\n");
  return lines.map((line) => JSON.parse(line));
}
