// The visibility matrix and its watchers; see pairs.h.
import { inputOptions } from "./arguments.js";
import { BOOL } from "./c-types.js";
import { checkBigint, checkInteger, checkSafeInteger, copyOptions, wrongType } from "./checks.js";
import {
  PAIR,
  PAIR_CHECK,
  PAIR_DELTAS,
  PAIR_OPTIONS,
  PAIR_STATS,
  SIGHT_DELTAS,
} from "./pair-structs.js";
import { pairCallbacks } from "./world-library.js";

/** @import { NativeObject } from "./native-object.js" */
/** @import { Pair, PairActor, PairDeltas, PairOptions } from "./pair-structs.js" */
/** @import { PairStats, SightDeltas } from "./pair-structs.js" */
/** @import { Actor } from "./world-common.js" */

/**
 * This is the game's own line of sight, which replaces terrain, blocking actors and cones for the
 * matrix. It is asked about each direction that would be visible without those, and must not use
 * the world. If it throws, the directions that it has not answered count as blocked, the step is
 * completed, and the step then throws that error.
 * @typedef {(viewer: PairActor, target: PairActor) => boolean} LineOfSight
 */

const ENABLE_KEYS = [...PAIR_OPTIONS.keys, "lineOfSight"];

/**
 * Answers one batch of checks for the C library. It throws nothing.
 * @param {NativeObject} world
 * @param {LineOfSight} lineOfSight
 * @param {number} checks
 * @param {number} count
 */
function answerChecks(world, lineOfSight, checks, count) {
  const { heap } = world.library;
  let failure = world.callbackFailure;
  /** @type {LineOfSight} */
  const ask = (viewer, target) => {
    if (failure) return false;
    try {
      const answer = lineOfSight(viewer, target);
      if (typeof answer === "boolean") return answer;
      throw wrongType(answer, "the result of lineOfSight", "true or false");
    } catch (error) {
      failure = { error };
      return false;
    }
  };
  world.isInCallback = true;
  for (let i = 0; i < count; i++) {
    const check = checks + i * PAIR_CHECK.size;
    const { a, b, aSeesB, bSeesA } = PAIR_CHECK.read(heap, check);
    BOOL.write(heap, check + PAIR_CHECK.members.aSeesB.offset, aSeesB && ask(a, b), "aSeesB");
    BOOL.write(heap, check + PAIR_CHECK.members.bSeesA.offset, bSeesA && ask(b, a), "bSeesA");
  }
  world.isInCallback = false;
  world.callbackFailure = failure;
}

/**
 * @param {Actor} a
 * @param {Actor} b
 */
function checkPair(a, b) {
  return [checkBigint(a, "a"), checkBigint(b, "b")];
}

/** These are the calls of `world.pairs`. Pairs reveal hidden actors, so keep them from clients. */
export class Pairs {
  #world;

  /** @param {NativeObject} world */
  constructor(world) {
    this.#world = world;
  }

  /**
   * Turns the matrix on, which can be done only once. It has no pairs until the next step.
   * @param {Partial<PairOptions> & { lineOfSight?: LineOfSight }} [options]
   */
  enable(options = {}) {
    const { lineOfSight, ...rest } = /** @type {typeof options} */ (
      copyOptions(options, "options", ENABLE_KEYS)
    );
    /** @param {Record<string, number>} [internals] */
    const enable = (internals) => {
      const argument = inputOptions(PAIR_OPTIONS, rest, "options", internals);
      this.#world.call("sightline_pairs_enable", argument);
    };
    if (lineOfSight === undefined) enable();
    else
      this.#install(lineOfSight, (address, context) => enable({ lineOfSight: address, context }));
  }

  /**
   * Sets the callback again, as is needed after loading a world whose matrix had one.
   * @param {LineOfSight} lineOfSight
   */
  setLineOfSight(lineOfSight) {
    this.#install(lineOfSight, (address, context) =>
      this.#world.call("sightline_pairs_set_callbacks", address, 0, context),
    );
  }

  /**
   * @param {LineOfSight} lineOfSight
   * @param {(address: number, context: number) => void} giveToLibrary
   */
  #install(lineOfSight, giveToLibrary) {
    if (typeof lineOfSight !== "function")
      throw wrongType(lineOfSight, "lineOfSight", "a function");
    const world = this.#world;
    giveToLibrary(world.library.exports["sightline_js_line_of_sight_address"](), world.address);
    pairCallbacks.set(world.address, (checks, count) =>
      answerChecks(world, lineOfSight, checks, count),
    );
  }

  /** @returns {PairOptions} */
  options() {
    return this.#world.get(PAIR_OPTIONS, "sightline_pairs_get_options");
  }

  /**
   * Changes `response` and `budget` from the next step on.
   * @param {number} response
   */
  setPace(response, budget = 0) {
    const args = [checkInteger(response, "response"), checkSafeInteger(budget, "budget")];
    this.#world.call("sightline_pairs_set_pace", ...args);
  }

  /** @returns {PairStats} */
  stats() {
    return this.#world.get(PAIR_STATS, "sightline_pairs_stats");
  }

  /**
   * Returns the pairs that became visible or hidden. Handle `hidden` before `shown`.
   * @returns {PairDeltas}
   */
  deltas() {
    return this.#world.get(PAIR_DELTAS, "sightline_pairs_deltas");
  }

  /**
   * Returns what all watchers gained and lost. Handle `lost` before `gained`.
   * @returns {SightDeltas}
   */
  allWatcherDeltas() {
    return this.#world.get(SIGHT_DELTAS, "sightline_watchers_deltas");
  }

  /**
   * Returns what one watcher gained and lost. The handle of a removed actor is accepted.
   * @param {Actor} watcher
   * @returns {SightDeltas}
   */
  watcherDeltas(watcher) {
    const handle = checkBigint(watcher, "watcher");
    return this.#world.get(SIGHT_DELTAS, "sightline_watcher_deltas", handle);
  }

  /**
   * Tells whether either actor sees the other.
   * @param {Actor} a
   * @param {Actor} b
   */
  visible(a, b) {
    return this.#world.get(BOOL, "sightline_pair_visible", ...checkPair(a, b));
  }

  /**
   * Tells whether a sees b.
   * @param {Actor} a
   * @param {Actor} b
   */
  sees(a, b) {
    return this.#world.get(BOOL, "sightline_pair_sees", ...checkPair(a, b));
  }

  /**
   * Returns all that the matrix has on the pair.
   * @param {Actor} a
   * @param {Actor} b
   * @returns {Pair}
   */
  get(a, b) {
    return this.#world.get(PAIR, "sightline_pair_get", ...checkPair(a, b));
  }

  /**
   * Computes the pair's answer for the last frame, however old a stored one is.
   * @param {Actor} a
   * @param {Actor} b
   * @returns {Pair}
   */
  checkNow(a, b) {
    const worker = 0;
    return this.#world.get(PAIR, "sightline_pair_check_now", ...checkPair(a, b), worker);
  }
}
