// Edits and reads one world's terrain, and tests single lines of sight; see terrain.h.
import { input } from "./arguments.js";
import { BOOL, enumType, struct, UINT16 } from "./c-types.js";
import { checkBigint, checkInteger } from "./checks.js";
import { CELL, POINT, RECT } from "./common.js";

/** @import { ValueOf } from "./c-types.js" */
/** @import { Cell, Point, Rect } from "./common.js" */
/** @import { NativeObject } from "./native-object.js" */
/** @import { Actor } from "./world-common.js" */

/** @typedef {ValueOf<typeof GROUND>} Ground */
export const GROUND = struct("sightline_ground", {
  height: UINT16,
  wallTop: UINT16,
  brush: UINT16,
  wall: BOOL,
  blocked: BOOL,
});

/** @typedef {ValueOf<typeof LINE>} Line */
export const LINE = struct("sightline_line", {
  obstacle: enumType("sightline_obstacle", [
    "none",
    "offMap",
    "noSight",
    "range",
    "cone",
    "brush",
    "tooHigh",
    "wall",
    "actor",
    "ground",
  ]),
  cell: CELL,
});

/** These are the calls of `world.terrain`. Edits take effect in the next step or refresh. */
export class Terrain {
  #world;

  /** @param {NativeObject} world */
  constructor(world) {
    this.#world = world;
  }

  /**
   * Makes the cells walls that rise `top` above their ground. A top of 0 means no limit.
   * @param {Rect} rect
   */
  wall(rect, top = 0) {
    this.#world.call("sightline_terrain_wall", input(RECT, rect, "rect"), checkInteger(top, "top"));
  }

  /**
   * Removes the walls from the cells.
   * @param {Rect} rect
   */
  clear(rect) {
    this.#world.call("sightline_terrain_clear", input(RECT, rect, "rect"));
  }

  /**
   * Sets the height of the ground.
   * @param {Rect} rect
   * @param {number} height
   */
  height(rect, height) {
    const value = checkInteger(height, "height");
    this.#world.call("sightline_terrain_height", input(RECT, rect, "rect"), value);
  }

  /**
   * Puts the cells in a region of brush. Region 0 removes the brush.
   * @param {Rect} rect
   * @param {number} region
   */
  brush(rect, region) {
    const value = checkInteger(region, "region");
    this.#world.call("sightline_terrain_brush", input(RECT, rect, "rect"), value);
  }

  /**
   * @param {Cell} cell
   * @returns {Ground}
   */
  get(cell) {
    return this.#world.get(GROUND, "sightline_terrain_get", input(CELL, cell, "cell"));
  }

  /**
   * Tests whether a viewer at `from`, with that eye height and unlimited range, would see `to`.
   * @param {Point} from
   * @param {number} eye
   * @param {Point} to
   * @returns {Line}
   */
  lineBetween(from, eye, to) {
    const args = [input(POINT, from, "from"), checkInteger(eye, "eye"), input(POINT, to, "to")];
    return this.#world.get(LINE, "sightline_line_between", ...args);
  }

  /**
   * Tells whether the cell is in the actor's footprint, and if not, why.
   * @param {Actor} actor
   * @param {Cell} to
   * @returns {Line}
   */
  lineFromActor(actor, to) {
    const args = [checkBigint(actor, "actor"), input(CELL, to, "to")];
    return this.#world.get(LINE, "sightline_line_from_actor", ...args);
  }
}
