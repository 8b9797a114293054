// Rebuilds the state of the game at any entry of a recording. The page computes no visibility.
// A side is the team whose knowledge is shown, or ALL_SIDES.
/* exported Replay, ALL_SIDES, hasBit */

/**
 * A place is measured in cells. `covered` is set only for something larger than one cell.
 * @typedef {{x: number, y: number, covered: Rect | null}} Place
 * @typedef {{name: string, team: number, place: Place}} Ghost
 * @typedef {{visible: Uint8Array, explored: Uint8Array, ghosts: Ghost[]}} Fog
 * @typedef {ReturnType<typeof readTraits>} Traits
 *
 * An actor is replaced when it changes, so that checkpoints can share it. Off the map it has no
 * place. `sees` holds serials, if the matrix is on.
 * @typedef {Traits & {serial: number, name: string, place: Place | null, visibleTo: number[],
 *   contactOf: number[], window: Rect, footprint: Uint8Array, sees: number[]}} Actor
 * @typedef {{index: number, ground: Uint8Array, fogs: Map<number, Fog>,
 *   actors: Map<number, Actor>}} Snapshot
 */

const ALL_SIDES = -1;
const CELL_BYTES = 6;
const TRAIT_WORDS = ["flying", "stealth", "blocks", "ghost", "always visible", "passenger"];

/**
 * @param {Uint8Array} bits
 * @param {number} index
 */
function hasBit(bits, index) {
  return ((bits[index >> 3] >> (index & 7)) & 1) === 1;
}

/**
 * @param {Reader} reader
 * @returns {Place}
 */
function readPlace(reader) {
  return {
    x: (reader.number() + 0.5) / 16,
    y: (reader.number() + 0.5) / 16,
    covered: reader.number() ? reader.rect() : null,
  };
}

/** @param {Reader} reader */
function readTraits(reader) {
  const team = reader.number();
  const flags = reader.number();
  return {
    team,
    words: TRAIT_WORDS.filter((_, bit) => (flags >> bit) & 1),
    reach: reader.number(),
    eye: reader.number(),
    cone: reader.number(),
    facing: reader.number(),
  };
}

/**
 * These functions decode an actor's parts, in the order of `actor_part` in record_actors.c.
 * @type {((reader: Reader) => Partial<Actor>)[]}
 */
const ACTOR_PARTS = [
  (reader) => ({ name: reader.text() }),
  readTraits,
  (reader) => ({ place: reader.number() ? readPlace(reader) : null }),
  (reader) => ({
    visibleTo: reader.list().map((team) => team - 1),
    contactOf: reader.list().map((team) => team - 1),
  }),
  (reader) => ({ window: reader.rect() }),
  (reader) => ({ footprint: reader.take(reader.number()) }),
  (reader) => {
    let serial = 0;
    return { sees: reader.list().map((step) => (serial += step)) };
  },
];

/**
 * @param {Snapshot} moment
 * @returns {Snapshot}
 */
function copySnapshot({ index, ground, fogs, actors }) {
  const copies = new Map(fogs);
  for (const [team, fog] of fogs) {
    copies.set(team, { ...fog, visible: fog.visible.slice(), explored: fog.explored.slice() });
  }
  return { index, ground: ground.slice(), fogs: copies, actors: new Map(actors) };
}

class Replay {
  /** @param {Recording} recording */
  constructor(recording) {
    this.recording = recording;
    this.rowBytes = Math.ceil(recording.width / 8);
    /** @type {Snapshot} */
    this.now = {
      index: -1,
      ground: new Uint8Array(recording.width * recording.height * CELL_BYTES),
      fogs: new Map(),
      actors: new Map(),
    };
    /** The versions count changes, so that the images of the ground and the fog can be cached. */
    this.groundVersion = 0;
    this.fogVersion = 0;
    this.advance();
    this.checkpoints = [copySnapshot(this.now)];
  }

  /** @param {number} index of an entry */
  seek(index) {
    const nearest = this.checkpoints.findLast((snapshot) => snapshot.index <= index);
    if (nearest && (index < this.now.index || nearest.index > this.now.index)) {
      this.now = copySnapshot(nearest);
      this.groundVersion++;
      this.fogVersion++;
    }
    while (this.now.index < index) {
      this.advance();
      this.keepCheckpoint();
    }
  }

  /** Checkpoints are far enough apart to take no more memory than the recording between them. */
  keepCheckpoint() {
    const { entries, height } = this.recording;
    const { index, ground, fogs, actors } = this.now;
    const last = this.checkpoints[this.checkpoints.length - 1];
    const size = ground.length + 2 * fogs.size * this.rowBytes * height + 400 * actors.size;
    if (entries[index].changesAt - entries[last.index].changesAt > Math.max(size, 1 << 18)) {
      this.checkpoints.push(copySnapshot(this.now));
    }
  }

  advance() {
    const { bytes, entries } = this.recording;
    const reader = new Reader(bytes, entries[++this.now.index].changesAt);
    if (reader.changes(this.now.ground)) this.groundVersion++;
    for (let team; (team = reader.number()) !== 0;) this.readFog(reader, team - 1);
    for (const serial of reader.list()) this.now.actors.delete(serial);
    for (let serial; (serial = reader.number()) !== 0;) this.readActor(reader, serial);
  }

  /**
   * @param {Reader} reader
   * @param {number} team
   */
  readFog(reader, team) {
    const size = this.rowBytes * this.recording.height;
    const fog = this.now.fogs.get(team) ?? {
      visible: new Uint8Array(size),
      explored: new Uint8Array(size),
      ghosts: [],
    };
    this.now.fogs.set(team, fog);
    this.fogVersion++;
    reader.changes(fog.visible);
    reader.changes(fog.explored);
    if (reader.number()) {
      fog.ghosts = Array.from({ length: reader.number() }, () => ({
        name: reader.text(),
        team: reader.number(),
        place: readPlace(reader),
      }));
    }
  }

  /**
   * @param {Reader} reader
   * @param {number} serial
   */
  readActor(reader, serial) {
    const actor = { ...this.now.actors.get(serial), serial };
    const changed = reader.number();
    ACTOR_PARTS.forEach((read, bit) => {
      if ((changed >> bit) & 1) Object.assign(actor, read(reader));
    });
    // An actor's first record has every part.
    this.now.actors.set(serial, /** @type {Actor} */ (actor));
  }

  /** @param {number} side */
  fogsOf(side) {
    return [...this.now.fogs].filter(([team]) => side === ALL_SIDES || team === side);
  }

  /** @param {number} side */
  actorsSeenBy(side) {
    const all = [...this.now.actors.values()];
    return side === ALL_SIDES ? all : all.filter((actor) => actor.visibleTo.includes(side));
  }

  /** @param {number} side */
  contactsOf(side) {
    return [...this.now.actors.values()].filter((actor) => actor.contactOf.includes(side));
  }

  /** @param {number} side */
  ghostsOf(side) {
    return this.now.fogs.get(side)?.ghosts ?? [];
  }

  /**
   * @param {number} x
   * @param {number} y
   */
  groundAt(x, y) {
    const at = (y * this.recording.width + x) * CELL_BYTES;
    const [flags, low, high] = this.now.ground.subarray(at + 3, at + 6);
    const words = ["wall", "low wall", "brush"].filter((_, bit) => (flags >> bit) & 1);
    return { height: low + 256 * high, words };
  }

  /**
   * @param {Actor} actor
   * @param {number} x
   * @param {number} y
   */
  inFootprint({ window, footprint }, x, y) {
    const column = Math.floor(x) - window.x;
    const row = Math.floor(y) - window.y;
    const inside = column >= 0 && row >= 0 && column < window.width && row < window.height;
    return inside && hasBit(footprint, row * window.width + column);
  }

  /**
   * Returns the matrix's answer, or without a matrix whether b stands in the footprint of a.
   * @param {Actor} a
   * @param {Actor} b
   */
  sees(a, b) {
    if (this.recording.hasMatrix) return a.sees.includes(b.serial);
    const place = drawnPlace(b);
    return a !== b && place !== null && this.inFootprint(a, place.x, place.y);
  }
}

/**
 * Returns where the actor is drawn, or null for a passenger or an actor off the map.
 * @param {Actor} actor
 */
function drawnPlace(actor) {
  return actor.words.includes("passenger") ? null : actor.place;
}
