/// <reference lib="esnext.disposable" preserve="true" />
// Creates, steps, saves and loads worlds; see world.h and save.h.
import { Actors } from "./actors.js";
import { inputBytes, inputOptions, Output } from "./arguments.js";
import { POINTER, SIZE } from "./c-types.js";
import { checkBytes, checkOptions, checkSafeInteger, copyOptions } from "./checks.js";
import { inputMap } from "./map.js";
import { NativeObject } from "./native-object.js";
import { Pairs } from "./pairs.js";
import { Queries } from "./queries.js";
import { Sources } from "./sources.js";
import { Teams } from "./teams.js";
import { Terrain } from "./terrain.js";
import { Wire } from "./wire.js";
import { library, pairCallbacks } from "./world-library.js";
import { MEMORY, SAVE_OPTIONS, STATS, WORLD_OPTIONS } from "./world-structs.js";

/** @import { TerrainMap } from "./map.js" */
/** @import { SenseOptions } from "./sources.js" */
/** @import { Memory, Stats, WorldSettings } from "./world-structs.js" */

/**
 * A world needs a `map`, or a `width` and a `height`. `senses` changes only the senses and members
 * that it has, as in `{ [Sense.RADAR]: { coarseness: 2 } }`.
 * @typedef {Partial<Omit<WorldSettings, "senses">>
 *   & { map?: TerrainMap, senses?: Record<number, Partial<SenseOptions>> }} WorldOptions
 */

/** @typedef {Pick<WorldOptions, (typeof LOAD_KEYS)[number]>} LoadOptions */

const CREATE_KEYS = [...WORLD_OPTIONS.keys, "map"];
/** The other options are rules, which a load takes from the save. */
const LOAD_KEYS = /** @type {const} */ ([
  "map",
  "timeline",
  "memoryBudget",
  "actorCapacity",
  "reserveGrids",
]);

/**
 * @param {WorldOptions} options
 * @param {readonly string[]} keys
 */
function inputWorldOptions(options, keys) {
  const { map, ...rest } = /** @type {typeof options} */ (copyOptions(options, "options", keys));
  return inputOptions(WORLD_OPTIONS, rest, "options", { map: inputMap(map, "options.map") });
}

/** A world is one match: a grid, its teams and its actors. It runs on the calling thread. */
export class World {
  #world;

  /** @param {WorldOptions} options */
  constructor(options) {
    // World.load passes the world that it has already created.
    this.#world =
      options instanceof NativeObject
        ? options
        : new NativeObject(
            library,
            "world",
            "sightline_world_create",
            inputWorldOptions(options, CREATE_KEYS),
          );
    /** @readonly */
    this.actors = new Actors(this.#world);
    /** @readonly */
    this.sources = new Sources(this.#world);
    /** @readonly */
    this.teams = new Teams(this.#world, this.options());
    /** @readonly */
    this.terrain = new Terrain(this.#world);
    /** @readonly */
    this.queries = new Queries(this.#world);
    /** @readonly */
    this.pairs = new Pairs(this.#world);
    /** @readonly */
    this.wire = new Wire(this.#world);
  }

  /**
   * Creates a world from a save, in which the saved handles are valid. Untrusted bytes are safe.
   * @param {Uint8Array | ArrayBuffer} save
   * @param {LoadOptions} [options]
   */
  static load(save, options = {}) {
    const bytes = checkBytes(save, "save");
    const args = [inputBytes(bytes), bytes.length, inputWorldOptions(options, LOAD_KEYS)];
    const loaded = new NativeObject(library, "world", "sightline_world_load", ...args);
    return new World(/** @type {any} */ (loaded));
  }

  /**
   * Checks a save, and returns the game's own bytes from it.
   * @param {Uint8Array | ArrayBuffer} save
   */
  static attachmentOf(save) {
    const bytes = checkBytes(save, "save");
    const { heap } = library;
    return heap.scope(() => {
      const [start, size] = [new Output(heap, POINTER), new Output(heap, SIZE)];
      const copy = heap.copyIn(bytes);
      library.call("sightline_save_attachment", copy, bytes.length, start.address, size.address);
      return heap.copyOut(start.read(), size.read());
    });
  }

  /** Frees the world's memory, which the garbage collector does not. A second call does nothing. */
  dispose() {
    pairCallbacks.delete(this.#world.dispose("sightline_world_destroy"));
  }

  [Symbol.dispose]() {
    this.dispose();
  }

  /** Applies the queued commands and makes the next frame. */
  step() {
    this.#world.call("sightline_world_step");
  }

  /** Applies the queued commands as a step does, but advances neither the frame nor any timer. */
  refresh() {
    this.#world.call("sightline_world_refresh");
  }

  /** Drops every command since the last frame. */
  discard() {
    this.#world.call("sightline_world_discard");
  }

  /** This is the number of steps so far. */
  get frame() {
    return Number(library.exports["sightline_world_frame"](this.#world.address));
  }

  /** This hash of the frame is the same on every machine, and equals that of the C library. */
  get hash() {
    return BigInt.asUintN(64, library.exports["sightline_world_hash"](this.#world.address));
  }

  /**
   * Returns the options in force.
   * @returns {WorldSettings}
   */
  options() {
    return this.#world.get(WORLD_OPTIONS, "sightline_world_get_options");
  }

  /**
   * Returns the work and the time of the last step or refresh.
   * @returns {Stats}
   */
  stats() {
    return this.#world.get(STATS, "sightline_world_stats");
  }

  /**
   * Returns the bytes that the world has allocated, in total and by use.
   * @returns {Memory}
   */
  memory() {
    return this.#world.get(MEMORY, "sightline_world_memory");
  }

  /** @param {number} bytes */
  setMemoryBudget(bytes) {
    this.#world.call("sightline_world_set_budget", checkSafeInteger(bytes, "bytes"));
  }

  /** Recomputes the frame with slow reference code, and throws if the world's differs. */
  check() {
    this.#world.call("sightline_world_check", 0);
  }

  /**
   * Returns the last frame as bytes. No command may be queued.
   * @param {object} [options]
   * @param {Uint8Array | ArrayBuffer} [options.attachment] These bytes are the game's own.
   * @param {boolean} [options.omitMap] The save does not hold the map, so a load needs it.
   */
  save(options = {}) {
    const { attachment, omitMap } = checkOptions(options, "options", ["attachment", "omitMap"]);
    const bytes =
      attachment === undefined ? undefined : checkBytes(attachment, "options.attachment");
    const internals = { attachment: inputBytes(bytes), attachmentSize: bytes?.length ?? 0 };
    const argument = inputOptions(SAVE_OPTIONS, { omitMap }, "options", internals);
    const bound = this.#world.get(SIZE, "sightline_world_save_bound", argument);
    return this.#world.getBytes(bound, "sightline_world_save_with", argument);
  }
}
