// The instance of sightline.wasm, and the functions that it imports.
import { UINT64 } from "./c-types.js";
import { Library } from "./library.js";

/** @typedef {(checks: number, count: number) => void} PairCallback */

/**
 * The key is the context of the C callback, which is the address of its world.
 * @type {Map<number, PairCallback>}
 */
export const pairCallbacks = new Map();

const WASI_ENOSYS = 52;

let lastNanoseconds = 0n;

/**
 * Besides timing steps, the library seeds handle tags and timelines from this clock. So the clock
 * counts from 1970, to differ between runs, and never repeats, however coarse a browser's timer is.
 * @param {number} _clock
 * @param {bigint} _precision
 * @param {number} result
 */
function readClock(_clock, _precision, result) {
  const now = BigInt(Math.round((performance.timeOrigin + performance.now()) * 1000)) * 1000n;
  lastNanoseconds = now > lastNanoseconds ? now : lastNanoseconds + 1n;
  UINT64.write(library.heap, result >>> 0, lastNanoseconds, "time");
  return 0;
}

/**
 * @param {number} context
 * @param {number} checks
 * @param {number} count
 */
function callLineOfSight(context, checks, count) {
  /** @type {PairCallback} */ (pairCallbacks.get(context >>> 0))(checks >>> 0, count);
}

export const library = new Library("sightline", "sightline_world_create", {
  wasi_snapshot_preview1: {
    clock_time_get: readClock,
    // The library sleeps only to wait for another thread, and this module has none.
    poll_oneoff: () => WASI_ENOSYS,
  },
  env: { js_line_of_sight: callLineOfSight },
});
