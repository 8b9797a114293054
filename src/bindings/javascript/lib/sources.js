// Senses, and the sources that cover an area with one of them; see senses.h.
import { input, inputOptions } from "./arguments.js";
import { BOOL, DOUBLE, enumType, INT32, optionsStruct, UINT32 } from "./c-types.js";
import { fieldsOf, SET, withUnits } from "./changes.js";
import { checkBigint, checkInteger } from "./checks.js";
import { CELL, POINT, STRUCT_SIZE } from "./common.js";
import { ACTOR, nullable, SOURCE } from "./world-common.js";

/** @import { ValueOf } from "./c-types.js" */
/** @import { Cell } from "./common.js" */
/** @import { NativeObject } from "./native-object.js" */
/** @import { Source } from "./world-common.js" */

/** These are bits of an actor's `kinds`. The game may give the other 29 bits its own meanings. */
export const Kind = Object.freeze({ GROUND: 1, AIR: 2, UNDERWATER: 4, ALL: 0xffffffff });

/** These are the indices of the senses that a default world has. */
export const Sense = Object.freeze({ SIGHT: 0, DETECT: 1, RADAR: 2, JAMMER: 3, AIR: 4, SONAR: 5 });

/** A source with this team serves whichever team its actor is on. */
export const TEAM_OF_ACTOR = 0xfffe;

/** This reach holds no cell, while 0 holds the viewer's own. */
export const REACH_NONE = -1;

export const MODEL = enumType("sightline_model", ["open", "levels", "terrain", "range", "ofWorld"]);

/** @typedef {ValueOf<typeof SENSE>} SenseOptions */
export const SENSE = optionsStruct("sightline_sense", {
  effect: enumType("sightline_effect", ["see", "detect", "contact", "jam"]),
  model: MODEL,
  finds: UINT32,
  coarseness: UINT32,
  withSight: BOOL,
  hasTargetHeight: BOOL,
  targetHeight: UINT32,
  jams: UINT32,
});

/** @typedef {ValueOf<typeof SOURCE_OPTIONS>} SourceState */
/** @typedef {Partial<SourceState>} SourceOptions */
/** @typedef {Pick<SourceOptions, keyof typeof CHANGE_BITS | "inCells">} SourceChanges */
export const SOURCE_OPTIONS = optionsStruct(
  "sightline_source_options",
  {
    structSize: STRUCT_SIZE,
    sense: UINT32,
    follow: nullable(ACTOR),
    position: POINT,
    radius: DOUBLE,
    innerRadius: DOUBLE,
    cell: CELL,
    reach: INT32,
    innerReach: INT32,
    team: UINT32,
    frames: UINT32,
    eye: UINT32,
    facing: UINT32,
    cone: UINT32,
    inCells: BOOL,
    flying: BOOL,
    ownEye: BOOL,
  },
  "sightline_source_options_init",
);

/** @type {import("./changes.js").UnitPairs} */
const UNIT_PAIRS = [
  ["position", "cell"],
  ["radius", "reach"],
  ["innerRadius", "innerReach"],
];
const CHANGE_BITS = {
  position: SET.position,
  cell: SET.position,
  radius: SET.sight,
  reach: SET.sight,
  innerRadius: SET.innerSight,
  innerReach: SET.innerSight,
  team: SET.team,
  eye: SET.eye,
  facing: SET.facing,
  cone: SET.cone,
};
const CHANGE_KEYS = [...Object.keys(CHANGE_BITS), "inCells"];

/** These are the calls of `world.sources`. Commands take effect in the next step or refresh. */
export class Sources {
  #world;

  /** @param {NativeObject} world */
  constructor(world) {
    this.#world = world;
  }

  /**
   * Adds a detector, radar, jammer or reveal. It must `follow` an actor, or name its `team`.
   * @param {SourceOptions} options
   * @returns {Source}
   */
  add(options) {
    const checked = withUnits(options, "options", SOURCE_OPTIONS.keys, UNIT_PAIRS);
    const argument = inputOptions(SOURCE_OPTIONS, checked, "options");
    return this.#world.get(SOURCE, "sightline_source_add", argument);
  }

  /**
   * Changes the options that are given, and keeps the others.
   * @param {Source} source
   * @param {SourceChanges} changes
   */
  set(source, changes) {
    const checked = withUnits(changes, "changes", CHANGE_KEYS, UNIT_PAIRS);
    const options = inputOptions(SOURCE_OPTIONS, checked, "changes");
    const fields = fieldsOf(checked, CHANGE_BITS);
    this.#world.call("sightline_source_set", checkBigint(source, "source"), options, fields);
  }

  /**
   * Removes a source. The status is "handle" if it has expired, or was removed with its actor.
   * @param {Source} source
   */
  remove(source) {
    this.#world.call("sightline_source_remove", checkBigint(source, "source"));
  }

  /**
   * Returns the source's options as of the last frame, both in world units and in cells.
   * @param {Source} source
   * @returns {SourceState}
   */
  get(source) {
    return this.#world.get(SOURCE_OPTIONS, "sightline_source_get", checkBigint(source, "source"));
  }

  /**
   * Tells whether the sense covers the cell for the team.
   * @param {number} sense
   * @param {number} team
   * @param {Cell} cell
   */
  covers(sense, team, cell) {
    const args = [checkInteger(sense, "sense"), checkInteger(team, "team")];
    return this.#world.get(BOOL, "sightline_sense_covers", ...args, input(CELL, cell, "cell"));
  }
}
