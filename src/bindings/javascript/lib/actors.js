// Spawns, moves, changes, removes and lists actors; see actors.h.
import { input, inputArray, inputBytes, inputOptions, Output } from "./arguments.js";
import {
  BOOL,
  DOUBLE,
  enumType,
  INT32,
  internal,
  optionsStruct,
  UINT32,
  UINT64,
} from "./c-types.js";
import { fieldsOf, SET, withUnits } from "./changes.js";
import { checkBigint, checkInteger, checkName, checkTypedArray } from "./checks.js";
import { CELL, POINT, RECT, STRUCT_SIZE } from "./common.js";
import { SightlineError } from "./error.js";
import { ACTOR } from "./world-common.js";

/** @import { Argument } from "./arguments.js" */
/** @import { ValueOf } from "./c-types.js" */
/** @import { Cell, Point, Rect } from "./common.js" */
/** @import { NativeObject } from "./native-object.js" */
/** @import { Actor } from "./world-common.js" */

/** @typedef {ValueOf<typeof ACTOR_OPTIONS>} ActorState */
/** @typedef {Partial<ActorState>} ActorOptions */
/** @typedef {Omit<ActorOptions, "id">} ActorChanges */
export const ACTOR_OPTIONS = optionsStruct(
  "sightline_actor_options",
  {
    structSize: STRUCT_SIZE,
    team: UINT32,
    id: UINT64,
    type: UINT32,
    position: POINT,
    sight: DOUBLE,
    innerSight: DOUBLE,
    cell: CELL,
    reach: INT32,
    innerReach: INT32,
    eye: UINT32,
    facing: UINT32,
    cone: UINT32,
    width: UINT32,
    height: UINT32,
    kinds: UINT32,
    hideDelay: UINT32,
    blockTop: UINT32,
    inCells: BOOL,
    flying: BOOL,
    stealth: BOOL,
    blocks: BOOL,
    ghost: BOOL,
    alwaysVisible: BOOL,
    passenger: BOOL,
    watcher: BOOL,
    hasBothUnits: internal(BOOL),
  },
  "sightline_actor_options_init",
);

export const OVERRIDE = enumType("sightline_override", ["auto", "show", "hide"]);

/** @type {import("./changes.js").UnitPairs} */
const UNIT_PAIRS = [
  ["position", "cell"],
  ["sight", "reach"],
  ["innerSight", "innerReach"],
];
const CHANGE_KEYS = ACTOR_OPTIONS.keys.filter((key) => key !== "id");
const CHANGE_BITS = {
  ...SET,
  cell: SET.position,
  reach: SET.sight,
  innerReach: SET.innerSight,
  width: SET.size,
};

/**
 * A BigUint64Array is copied whole, which is faster than checking each handle of an array.
 * @param {readonly Actor[] | BigUint64Array} actors
 * @returns {[address: Argument, count: number]}
 */
function inputActors(actors) {
  if (Array.isArray(actors)) return inputArray(ACTOR, actors, "actors");
  return [inputBytes(checkTypedArray(actors, "actors", BigUint64Array)), actors.length];
}

/** These are the calls of `world.actors`. Commands take effect in the next step or refresh. */
export class Actors {
  #world;

  /** @param {NativeObject} world */
  constructor(world) {
    this.#world = world;
  }

  /**
   * Adds an actor. Give its place and sight either in world units (`position`, `sight` and
   * `innerSight`) or in cells (`cell`, `reach` and `innerReach`).
   * @param {ActorOptions} [options]
   * @returns {Actor}
   */
  spawn(options = {}) {
    const checked = withUnits(options, "options", ACTOR_OPTIONS.keys, UNIT_PAIRS);
    const argument = inputOptions(ACTOR_OPTIONS, checked, "options");
    return this.#world.get(ACTOR, "sightline_actor_spawn", argument);
  }

  /**
   * @param {Actor} actor
   * @param {Point} position
   */
  move(actor, position) {
    const point = input(POINT, position, "position");
    this.#world.call("sightline_actor_move", checkBigint(actor, "actor"), point);
  }

  /**
   * Moves many actors in one call. It skips those that were removed since the last frame.
   * @param {readonly Actor[] | BigUint64Array} actors
   * @param {Float64Array} positions This has the x and then the y of each actor.
   */
  moveMany(actors, positions) {
    const [handles, count] = inputActors(actors);
    const points = inputBytes(checkTypedArray(positions, "positions", Float64Array, 2 * count));
    this.#world.call("sightline_actors_move", handles, points, count);
  }

  /**
   * Does what `moveMany` does, in cells.
   * @param {readonly Actor[] | BigUint64Array} actors
   * @param {Int32Array} cells This has the x and then the y of each actor.
   */
  moveManyToCells(actors, cells) {
    const [handles, count] = inputActors(actors);
    const places = inputBytes(checkTypedArray(cells, "cells", Int32Array, 2 * count));
    this.#world.call("sightline_actors_move_to_cells", handles, places, count);
  }

  /**
   * Changes the options that are given, and keeps the others. `width` and `height` go together.
   * @param {Actor} actor
   * @param {ActorChanges} changes
   */
  set(actor, changes) {
    const checked = withUnits(changes, "changes", CHANGE_KEYS, UNIT_PAIRS);
    if ("width" in checked !== "height" in checked) {
      throw new TypeError("changes must have both width and height, or neither");
    }
    const options = inputOptions(ACTOR_OPTIONS, checked, "changes");
    const fields = fieldsOf(checked, CHANGE_BITS);
    this.#world.call("sightline_actor_set", checkBigint(actor, "actor"), options, fields);
  }

  /** @param {Actor} actor */
  remove(actor) {
    this.#world.call("sightline_actor_remove", checkBigint(actor, "actor"));
  }

  /**
   * Makes the actor visible to a team, wherever it is, for the next `frames` steps.
   * @param {Actor} actor
   * @param {number} team
   * @param {number} frames
   */
  reveal(actor, team, frames) {
    const args = [checkInteger(team, "team"), checkInteger(frames, "frames")];
    this.#world.call("sightline_actor_reveal", checkBigint(actor, "actor"), ...args);
  }

  /**
   * Decides what one team knows of the actor, before every other rule.
   * @param {Actor} actor
   * @param {number} team
   * @param {ValueOf<typeof OVERRIDE>} value
   */
  override(actor, team, value) {
    const args = [checkInteger(team, "team"), checkName(value, "value", OVERRIDE.names)];
    this.#world.call("sightline_actor_override", checkBigint(actor, "actor"), ...args);
  }

  /**
   * Returns the actor's options as of the last frame, both in world units and in cells.
   * @param {Actor} actor
   * @returns {ActorState}
   */
  get(actor) {
    return this.#world.get(ACTOR_OPTIONS, "sightline_actor_get", checkBigint(actor, "actor"));
  }

  /**
   * Returns the cells that the actor sees: one byte, 0 or 1, for each cell of the window, row by row.
   * @param {Actor} actor
   * @returns {{ window: Rect, cells: Uint8Array }}
   */
  footprint(actor) {
    const { heap } = this.#world.library;
    return heap.scope(() => {
      const rect = new Output(heap, RECT);
      const args = [checkBigint(actor, "actor"), rect.address];
      try {
        this.#world.call("sightline_actor_footprint", ...args, heap.allocate(0), 0);
      } catch (error) {
        // A call without room still sets the window.
        if (!(error instanceof SightlineError && error.status === "buffer")) throw error;
      }
      const window = rect.read();
      const size = (window.x1 - window.x0 + 1) * (window.y1 - window.y0 + 1);
      return { window, cells: this.#world.fill(size, "sightline_actor_footprint", ...args) };
    });
  }

  /**
   * Lists every living actor, in order of spawning.
   * @returns {Actor[]}
   */
  list() {
    return this.#world.list(ACTOR, "sightline_world_actors");
  }

  /**
   * Lists the actors whose position is in the cell.
   * @param {Cell} cell
   * @returns {Actor[]}
   */
  inCell(cell) {
    return this.#world.list(ACTOR, "sightline_cell_actors", input(CELL, cell, "cell"));
  }

  /**
   * Lists the actors that have the cell in their footprint.
   * @param {Cell} cell
   * @returns {Actor[]}
   */
  viewersOf(cell) {
    return this.#world.list(ACTOR, "sightline_cell_viewers", input(CELL, cell, "cell"));
  }
}
