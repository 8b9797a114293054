// Whom an actor sees, who sees it, and which targets are near; see queries.h.
import { input, inputArray, inputOptions, Output } from "./arguments.js";
import { BOOL, DOUBLE, enumType, optionsStruct, SIZE, struct, UINT32, UINT64 } from "./c-types.js";
import {
  checkBigint,
  checkInteger,
  checkName,
  checkNumber,
  checkOptions,
  copyOptions,
} from "./checks.js";
import { POINT, RECT, STRUCT_SIZE } from "./common.js";
import { ACTOR, TEAM_SET } from "./world-common.js";

/** @import { Argument } from "./arguments.js" */
/** @import { CType, ValueOf } from "./c-types.js" */
/** @import { Point, Rect } from "./common.js" */
/** @import { NativeObject } from "./native-object.js" */
/** @import { Actor } from "./world-common.js" */

/** @typedef {Partial<ValueOf<typeof FILTER>>} Filter */
export const FILTER = optionsStruct("sightline_filter", {
  structSize: STRUCT_SIZE,
  kinds: UINT32,
  skipTeams: TEAM_SET,
  within: DOUBLE,
  enemiesOnly: BOOL,
  unseenToo: BOOL,
  toEdge: BOOL,
  contacts: BOOL,
});

/** @typedef {ValueOf<typeof TARGET>} Target */
export const TARGET = struct("sightline_target", {
  actor: ACTOR,
  id: UINT64,
  distance: DOUBLE,
  contact: BOOL,
});

export const EYES = enumType("sightline_eyes", ["own", "team"]);

/**
 * A search is a filter with two more options. It finds up to `k` targets, by default 1. With the
 * default `eyes`, "own", the asker must see a target itself.
 * @typedef {Filter & { k?: number, eyes?: ValueOf<typeof EYES> }} Search
 */

/**
 * An asker is an actor with the range and the kinds of one weapon. By default neither is limited.
 * @typedef {{ actor: Actor, range?: number, kinds?: number }} Asker
 */
export const ASKER = struct("sightline_asker", { actor: ACTOR, range: DOUBLE, kinds: UINT32 });

/** @type {CType<unknown>} */
const ASKER_WITH_DEFAULTS = {
  ...ASKER,
  write(heap, address, value, path) {
    const { actor, range = Infinity, kinds = 0 } = checkOptions(value, path, ASKER.keys);
    ASKER.write(heap, address, { actor, range, kinds }, path);
  },
};

const SEARCH_KEYS = [...FILTER.keys, "k", "eyes"];

/** @param {Filter} filter */
function inputFilter(filter) {
  return inputOptions(FILTER, filter, "filter");
}

/** These are the calls of `world.queries`. They read the last frame, and need no matrix. */
export class Queries {
  #world;

  /** @param {NativeObject} world */
  constructor(world) {
    this.#world = world;
  }

  /**
   * Lists the other actors that this actor sees.
   * @param {Actor} actor
   * @param {Filter} [filter]
   * @returns {Actor[]}
   */
  sees(actor, filter = {}) {
    const args = [checkBigint(actor, "actor"), inputFilter(filter)];
    return this.#world.list(ACTOR, "sightline_actor_sees", ...args);
  }

  /**
   * Lists the other actors that see this actor.
   * @param {Actor} actor
   * @param {Filter} [filter]
   * @returns {Actor[]}
   */
  seenBy(actor, filter = {}) {
    const args = [checkBigint(actor, "actor"), inputFilter(filter)];
    return this.#world.list(ACTOR, "sightline_actor_seen_by", ...args);
  }

  /**
   * Lists the actors that the team sees within `radius` world units of `centre`.
   * @param {number} team
   * @param {Point} centre
   * @param {number} radius
   * @param {Filter} [filter]
   * @returns {Actor[]}
   */
  inDisc(team, centre, radius, filter = {}) {
    const disc = [input(POINT, centre, "centre"), checkNumber(radius, "radius")];
    const args = [checkInteger(team, "team"), ...disc, inputFilter(filter)];
    return this.#world.list(ACTOR, "sightline_team_actors_in_disc", ...args);
  }

  /**
   * Lists the actors that the team sees, and whose own cell is in the rectangle.
   * @param {number} team
   * @param {Rect} rect
   * @param {Filter} [filter]
   * @returns {Actor[]}
   */
  inRect(team, rect, filter = {}) {
    const args = [checkInteger(team, "team"), input(RECT, rect, "rect"), inputFilter(filter)];
    return this.#world.list(ACTOR, "sightline_team_actors_in_rect", ...args);
  }

  /**
   * Returns the actor's nearest enemies, the nearest first.
   * @param {Actor} actor
   * @param {Search} [search]
   * @returns {Target[]}
   */
  nearestEnemies(actor, search = {}) {
    const asker = [checkBigint(actor, "actor")];
    return this.#search("sightline_actor_nearest_enemies", asker, 1, search)[0];
  }

  /**
   * Returns the nearest enemies of each asker. Askers near each other share their search, so pass
   * all of them in one call.
   * @param {readonly Asker[]} askers
   * @param {Search} [search]
   * @returns {Target[][]}
   */
  findTargets(askers, search = {}) {
    const array = inputArray(ASKER_WITH_DEFAULTS, askers, "askers");
    return this.#search("sightline_actors_find_targets", array, array[1], search);
  }

  /**
   * @param {string} name
   * @param {Argument[]} askers
   * @param {number} askerCount
   * @param {Search} search
   */
  #search(name, askers, askerCount, search) {
    const { k = 1, eyes = "own", ...filter } = copyOptions(search, "search", SEARCH_KEYS);
    const limit = checkInteger(k, "search.k");
    const rules = [
      checkName(eyes, "search.eyes", EYES.names),
      inputOptions(FILTER, filter, "search"),
    ];
    const { heap } = this.#world.library;
    return heap.scope(() => {
      const targets = new Output(heap, TARGET, askerCount * limit);
      const counts = new Output(heap, SIZE, askerCount);
      this.#world.call(name, ...askers, ...rules, targets.address, limit, counts.address);
      return counts.readArray(askerCount).map((count, i) => targets.readArray(count, i * limit));
    });
  }
}
