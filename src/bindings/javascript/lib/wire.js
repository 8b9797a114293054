// The server's side of the network: packets and wire ids; see wire.h.
import { BOOL, COUNT, list, SIZE, struct, UINT32, UINT53, UINT64 } from "./c-types.js";
import { checkBigint, checkInteger, checkSafeInteger } from "./checks.js";
import { REASON } from "./common.js";
import { SightlineError } from "./error.js";
import { ACTOR } from "./world-common.js";

/** @import { ValueOf } from "./c-types.js" */
/** @import { NativeObject } from "./native-object.js" */
/** @import { Actor } from "./world-common.js" */

/** @typedef {ValueOf<typeof WIRE_ENTRY>} WireEntry */
export const WIRE_ENTRY = struct("sightline_wire_entry", {
  actor: ACTOR,
  gameId: UINT64,
  wireId: UINT53,
  type: UINT32,
  reason: REASON,
});

const WIRE_LISTS = struct("sightline_wire_lists", {
  actors: list(WIRE_ENTRY, "actorCount"),
  ghosts: list(WIRE_ENTRY, "ghostCount"),
  tracked: list(WIRE_ENTRY, "trackedCount"),
  actorCount: COUNT,
  ghostCount: COUNT,
  trackedCount: COUNT,
});

/** @typedef {ValueOf<typeof WIRE_STATE>} WireState */
export const WIRE_STATE = struct("sightline_wire_state", {
  known: WIRE_LISTS,
  gained: WIRE_LISTS,
  lost: WIRE_LISTS,
});

/**
 * The C library reports that a team does not know an actor by the status "handle".
 * @template T
 * @param {() => T} lookUp
 */
function nullIfUnknown(lookUp) {
  try {
    return lookUp();
  } catch (error) {
    if (error instanceof SightlineError && error.status === "handle") return null;
    throw error;
  }
}

/** These are the calls of `world.wire`. */
export class Wire {
  #world;

  /** @param {NativeObject} world */
  constructor(world) {
    this.#world = world;
  }

  /**
   * Returns the team's next packet, which holds the net changes since its last one.
   * @param {number} team
   */
  encode(team) {
    const bound = this.#world.get(SIZE, "sightline_wire_bound", checkInteger(team, "team"));
    return this.#world.getBytes(bound, "sightline_wire_encode", team);
  }

  /**
   * Returns a packet with all that the team knows, for a client that joins late or missed one.
   * @param {number} team
   */
  snapshot(team) {
    checkInteger(team, "team");
    const bound = this.#world.get(SIZE, "sightline_wire_snapshot_bound", team);
    return this.#world.getBytes(bound, "sightline_wire_snapshot", team);
  }

  /**
   * Returns every id that the team's clients know, and what this frame's packet changes.
   * @param {number} team
   * @returns {WireState}
   */
  get(team) {
    return this.#world.get(WIRE_STATE, "sightline_wire_get", checkInteger(team, "team"));
  }

  /**
   * Returns the wire id under which the team knows the actor, or null if it does not see it.
   * @param {number} team
   * @param {Actor} actor
   */
  id(team, actor) {
    const args = [checkInteger(team, "team"), checkBigint(actor, "actor")];
    return nullIfUnknown(() => this.#world.get(UINT53, "sightline_wire_id", ...args));
  }

  /**
   * Returns the actor, tracked contact or ghost that the team knows under a wire id, or null. A
   * ghost's handle may be stale.
   * @param {number} team
   * @param {number} id
   * @returns {{ actor: Actor, ghost: boolean } | null}
   */
  actor(team, id) {
    const args = [checkInteger(team, "team"), checkSafeInteger(id, "id")];
    return nullIfUnknown(() => {
      const [actor, ghost] = this.#world.getTwo(ACTOR, BOOL, "sightline_wire_actor", ...args);
      return { actor, ghost };
    });
  }
}
