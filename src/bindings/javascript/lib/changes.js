// Derives the C members `in_cells` and `fields` from the keys that options of an actor or a source
// have, so that no option is silently ignored.
import { checkBoolean, checkOptions } from "./checks.js";

/**
 * Each entry names one option in world units, and then in cells.
 * @typedef {readonly (readonly [string, string])[]} UnitPairs
 */

/**
 * Returns the options in one unit, with `inCells` set. That is true by default if an option is given
 * in cells.
 * @param {unknown} value
 * @param {string} path
 * @param {readonly string[]} keys
 * @param {UnitPairs} unitPairs
 * @returns {Record<string, unknown>}
 */
export function withUnits(value, path, keys, unitPairs) {
  const options = checkOptions(value, path, keys);
  const has = (/** @type {string} */ key) => options[key] !== undefined;
  const inCells = has("inCells")
    ? checkBoolean(options.inCells, `${path}.inCells`) === 1
    : unitPairs.some(([, keyInCells]) => has(keyInCells));
  const copy = Object.fromEntries(keys.filter(has).map((key) => [key, options[key]]));
  for (const [keyInUnits, keyInCells] of unitPairs) {
    const [used, unused] = inCells ? [keyInCells, keyInUnits] : [keyInUnits, keyInCells];
    // Options from `get` have both units, and their `inCells` chooses between them.
    if (has(unused) && !(has(used) && has("inCells"))) {
      const units = inCells ? "cells" : "world units";
      throw new TypeError(`${path} is in ${units}, so give ${used} in place of ${unused}`);
    }
    delete copy[unused];
  }
  return { ...copy, inCells };
}

/**
 * Returns the SIGHTLINE_SET_ bits of the options that are given.
 * @param {Record<string, unknown>} changes
 * @param {Record<string, number>} bitsByKey
 */
export function fieldsOf(changes, bitsByKey) {
  return Object.keys(changes).reduce((fields, key) => fields | (bitsByKey[key] ?? 0), 0);
}

/** These are the SIGHTLINE_SET_ bits of actors.h. */
export const SET = {
  team: 1 << 0,
  position: 1 << 1,
  sight: 1 << 2,
  innerSight: 1 << 3,
  eye: 1 << 4,
  facing: 1 << 5,
  cone: 1 << 6,
  size: 1 << 7,
  kinds: 1 << 8,
  hideDelay: 1 << 9,
  flying: 1 << 10,
  stealth: 1 << 11,
  blocks: 1 << 12,
  ghost: 1 << 13,
  alwaysVisible: 1 << 14,
  passenger: 1 << 15,
  type: 1 << 16,
  blockTop: 1 << 17,
  watcher: 1 << 18,
};
