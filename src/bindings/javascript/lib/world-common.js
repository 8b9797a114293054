// The handles and sets of teams that all parts of a world use.
import { UINT64 } from "./c-types.js";
import { checkArray, checkInteger } from "./checks.js";

/** @import { CType } from "./c-types.js" */

/**
 * This handle names an actor. It is a bigint, so `===` compares handles and a Map can have them as
 * keys. The brand exists only for the type checker.
 * @typedef {bigint & { readonly brand: "Actor" }} Actor
 */

/** @typedef {bigint & { readonly brand: "Source" }} Source This handle names a source. */

export const ACTOR = /** @type {CType<Actor>} */ ({ ...UINT64, name: "sightline_actor" });
export const SOURCE = /** @type {CType<Source>} */ ({ ...UINT64, name: "sightline_source" });

/**
 * Describes a handle that JavaScript knows as null when it is zero.
 * @template {bigint} Handle
 * @param {CType<Handle>} handle
 * @returns {CType<Handle | null>}
 */
export function nullable(handle) {
  return {
    ...handle,
    read: (heap, address) => handle.read(heap, address) || null,
    write: (heap, address, value, path) => handle.write(heap, address, value ?? 0n, path),
  };
}

export const MAX_TEAMS = 256;

/**
 * JavaScript knows a set of teams as an array of their numbers. WebAssembly is little-endian, so
 * team t is bit t % 8 of byte t / 8.
 * @type {CType<number[]>}
 */
export const TEAM_SET = {
  name: "sightline_team_set",
  size: MAX_TEAMS / 8,
  align: UINT64.align,
  read({ bytes }, address) {
    const teams = [];
    for (let team = 0; team < MAX_TEAMS; team++) {
      if (bytes[address + (team >> 3)] & (1 << (team & 7))) teams.push(team);
    }
    return teams;
  },
  write(heap, address, value, path) {
    const bits = new Uint8Array(TEAM_SET.size);
    for (const [index, item] of checkArray(value, path).entries()) {
      const team = checkInteger(item, `${path}[${index}]`, 0, MAX_TEAMS - 1);
      bits[team >> 3] |= 1 << (team & 7);
    }
    heap.bytes.set(bits, address);
  },
};
