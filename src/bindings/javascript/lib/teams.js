// What each team sees and why, and the commands for whole teams; see teams.h and explain.h.
import { input, inputArray, inputBytes } from "./arguments.js";
import { BOOL, POINTER, readArray, SIZE, UINT32 } from "./c-types.js";
import { checkBigint, checkBoolean, checkBytes, checkInteger, checkOptions } from "./checks.js";
import { CELL, RECT } from "./common.js";
import { DELTAS, EXPLANATION, FOG, GHOST, VIEWER_LINE } from "./team-structs.js";
import { ACTOR, TEAM_SET } from "./world-common.js";

/** @import { Cell, Rect } from "./common.js" */
/** @import { NativeObject } from "./native-object.js" */
/** @import { Deltas, Explanation, Fog, Ghost, ViewerLine } from "./team-structs.js" */
/** @import { Actor } from "./world-common.js" */

/**
 * These are the calls of `world.teams`. Their results reveal hidden actors, so send clients the
 * packets of `world.wire` instead. Commands take effect in the next step or refresh.
 */
export class Teams {
  #world;
  #bitmapSize;

  /**
   * @param {NativeObject} world
   * @param {{ width: number, height: number }} grid
   */
  constructor(world, grid) {
    this.#world = world;
    this.#bitmapSize = Math.ceil(grid.width / 8) * grid.height;
  }

  /**
   * Returns the team's changes in the last step or refresh. Handle `hidden` before `shown`.
   * @param {number} team
   * @returns {Deltas}
   */
  deltas(team) {
    return this.#world.get(DELTAS, "sightline_team_deltas", checkInteger(team, "team"));
  }

  /**
   * @param {number} team
   * @param {Cell} cell
   * @returns {Fog}
   */
  fog(team, cell) {
    const args = [checkInteger(team, "team"), input(CELL, cell, "cell")];
    return this.#world.get(FOG, "sightline_team_fog", ...args);
  }

  /**
   * Returns a bitmap. A row takes ceil(width / 8) bytes, and cell x is bit x % 8 of its byte x >> 3.
   * @param {number} team
   */
  visibleCells(team) {
    const index = checkInteger(team, "team");
    return this.#world.fill(this.#bitmapSize, "sightline_team_visible_cells", index);
  }

  /**
   * Returns a bitmap like that of `visibleCells`. Visible cells count as explored.
   * @param {number} team
   */
  exploredCells(team) {
    const index = checkInteger(team, "team");
    return this.#world.fill(this.#bitmapSize, "sightline_team_explored_cells", index);
  }

  /**
   * @param {number} team
   * @param {Actor} actor
   */
  sees(team, actor) {
    const args = [checkInteger(team, "team"), checkBigint(actor, "actor")];
    return this.#world.get(BOOL, "sightline_team_sees_actor", ...args);
  }

  /**
   * Returns the teams that see the actor, and the teams for which it is a contact.
   * @param {Actor} actor
   */
  knowing(actor) {
    const handle = checkBigint(actor, "actor");
    const sets = this.#world.getTwo(TEAM_SET, TEAM_SET, "sightline_actor_known_to", handle);
    return { visible: sets[0], contact: sets[1] };
  }

  /**
   * Lists the actors that the team sees, including its own.
   * @param {number} team
   * @returns {Actor[]}
   */
  actors(team) {
    return this.#world.list(ACTOR, "sightline_team_actors", checkInteger(team, "team"));
  }

  /**
   * Lists the actors that the team senses, as by radar, but does not see.
   * @param {number} team
   * @returns {Actor[]}
   */
  contacts(team) {
    return this.#world.list(ACTOR, "sightline_team_contacts", checkInteger(team, "team"));
  }

  /**
   * @param {number} team
   * @returns {Ghost[]}
   */
  ghosts(team) {
    const index = checkInteger(team, "team");
    const [address, count] = this.#world.getTwo(POINTER, SIZE, "sightline_team_ghosts", index);
    return readArray(GHOST, this.#world.library.heap, address, count);
  }

  /**
   * Explains why the team does or does not know the actor.
   * @param {number} team
   * @param {Actor} actor
   * @returns {Explanation}
   */
  explain(team, actor) {
    const args = [checkInteger(team, "team"), checkBigint(actor, "actor")];
    const { hasViewer, ...rest } = this.#world.get(EXPLANATION, "sightline_team_explain", ...args);
    return { ...rest, nearest: hasViewer ? rest.nearest : null };
  }

  /**
   * Lists the lines to the actor from all of the team's viewers with one sense.
   * @param {number} team
   * @param {Actor} actor
   * @returns {ViewerLine[]}
   */
  lines(team, actor, sense = 0) {
    const args = [checkInteger(team, "team"), checkBigint(actor, "actor")];
    const index = checkInteger(sense, "sense");
    return this.#world.list(VIEWER_LINE, "sightline_team_lines", ...args, index);
  }

  /** @param {number} team */
  sharing(team) {
    const index = checkInteger(team, "team");
    const results = this.#world.getTwo(TEAM_SET, BOOL, "sightline_team_sharing", index);
    return { sharesWith: results[0], spectator: results[1] };
  }

  /**
   * Gives team `to` all that team `from` senses, or stops that. Sharing works one way.
   * @param {number} from
   * @param {number} to
   */
  share(from, to, on = true) {
    const args = [checkInteger(from, "from"), checkInteger(to, "to"), checkBoolean(on, "on")];
    this.#world.call("sightline_team_share", ...args);
  }

  /**
   * Starts or stops sharing in both directions between every two of the teams.
   * @param {readonly number[]} teams
   */
  ally(teams, on = true) {
    const array = inputArray(UINT32, teams, "teams");
    this.#world.call("sightline_teams_ally", ...array, checkBoolean(on, "on"));
  }

  /**
   * Makes the team a spectator, or stops that.
   * @param {number} team
   */
  revealAll(team, on = true) {
    const args = [checkInteger(team, "team"), checkBoolean(on, "on")];
    this.#world.call("sightline_team_reveal_all", ...args);
  }

  /** @param {number} team */
  exploreAll(team) {
    this.#world.call("sightline_team_explore_all", checkInteger(team, "team"));
  }

  /**
   * Makes the team forget every explored cell that is not visible in the next frame.
   * @param {number} team
   */
  forget(team) {
    this.#world.call("sightline_team_forget", checkInteger(team, "team"));
  }

  /**
   * Makes cells explored.
   * @param {number} team
   * @param {Rect} rect
   * @param {object} [options]
   * @param {Uint8Array} [options.bits] This bitmap of the rectangle chooses the cells. Its rows are
   *   laid out as those of `visibleCells`.
   * @param {boolean} [options.on] With false, the cells become unexplored instead.
   */
  explore(team, rect, options = {}) {
    const { bits, on = true } = checkOptions(options, "options", ["bits", "on"]);
    const bytes = bits === undefined ? undefined : checkBytes(bits, "options.bits");
    const area = [input(RECT, rect, "rect"), inputBytes(bytes), bytes?.length ?? 0];
    const flag = checkBoolean(on, "options.on");
    this.#world.call("sightline_team_explore", checkInteger(team, "team"), ...area, flag);
  }

  /**
   * Drops the team's ghosts that have a cell in the rectangle.
   * @param {number} team
   * @param {Rect} rect
   */
  dropGhosts(team, rect) {
    const args = [checkInteger(team, "team"), input(RECT, rect, "rect")];
    this.#world.call("sightline_team_drop_ghosts", ...args);
  }

  /**
   * Gives team `to`, once, the explored cells and the ghosts of team `from`.
   * @param {number} from
   * @param {number} to
   */
  giveMap(from, to) {
    this.#world.call("sightline_team_give_map", checkInteger(from, "from"), checkInteger(to, "to"));
  }
}
