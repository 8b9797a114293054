// Rebuilds the state of the game at any entry of the page data. The page computes no visibility.
// A side is the team whose knowledge is shown, or ALL_SIDES.
/* exported Replay, ALL_SIDES, hasBit, drawnPlace, cellOf, inFootprint */

/**
 * A place is measured in cells. `covered` is set only for something larger than one cell.
 * @typedef {{x: number, y: number, covered: Rect | null}} Place
 * @typedef {{serial: number, worldFrame: number, team: number, place: Place}} Ghost
 * @typedef {{visible: Uint8Array, explored: Uint8Array, ghosts: Ghost[]}} Fog
 * @typedef {ReturnType<typeof readTraits>} Traits
 * @typedef {ReturnType<typeof readPairRules>} PairRules
 *
 * An actor is replaced when it changes, so that checkpoints can share it. Off the map it has no
 * place. `explainedAt` has the offset of each team's explanation, and `sees` has ascending serials.
 * Unless `uncheckedFrom` is 0, the matrix has not checked the actor's pairs with the earlier actors
 * from that serial on.
 * @typedef {Traits & {serial: number, name: string, place: Place | null, window: Rect,
 *   footprint: Uint8Array, uncheckedFrom: number, explainedAt: number[], sees: number[]}} Actor
 * @typedef {{index: number, ground: Uint8Array, fogs: Map<number, Fog>,
 *   actors: Map<number, Actor>, pairRules: PairRules}} Snapshot
 */

const ALL_SIDES = -1;
const CELL_BYTES = 8;
const TRAIT_WORDS = [
  "flying",
  "stealth",
  "blocks",
  "leaves a ghost",
  "always visible",
  "passenger",
  "watcher",
];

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
    kinds: reader.number(),
    hideDelay: reader.number(),
    blockTop: reader.number(),
  };
}

/** @param {Reader} reader */
function readPairRules(reader) {
  const leftOut = reader.number() === 1;
  const matrix = reader.number()
    ? {
        response: reader.number(),
        oldest: reader.number(),
        range: ["sight", "all"][reader.number()],
        who: ["all", "enemies", "watchers"][reader.number()],
        rules: ["sight", "game"][reader.number()],
      }
    : null;
  const allies = Array.from({ length: reader.number() }, () => reader.teams());
  return { leftOut, matrix, allies };
}

/**
 * Notes where the changed explanations are. They are decoded only when they are shown.
 * @param {Reader} reader
 * @param {number[]} previous
 */
function readExplanationOffsets(reader, previous) {
  const offsets = previous.slice();
  for (let team; (team = reader.number()) !== 0;) {
    const size = reader.number();
    offsets[team - 1] = reader.at;
    reader.at += size;
  }
  return offsets;
}

/**
 * Returns an ascending list in which each serial that the reader gives is added or removed.
 * @param {Reader} reader
 * @param {number[]} previous
 */
function readToggledSerials(reader, previous) {
  const serials = [];
  let next = 0;
  for (let toggled = 0, step; (step = reader.number()) !== 0;) {
    toggled += step;
    while (next < previous.length && previous[next] < toggled) serials.push(previous[next++]);
    if (previous[next] === toggled) next++;
    else serials.push(toggled);
  }
  while (next < previous.length) serials.push(previous[next++]);
  return serials;
}

/**
 * These functions decode an actor's parts, in the order of `actor_part` in page_actors.c.
 * @type {((reader: Reader, actor: Actor) => unknown)[]}
 */
const ACTOR_PARTS = [
  (reader, actor) => Object.assign(actor, readTraits(reader)),
  (reader, actor) => (actor.place = reader.number() ? readPlace(reader) : null),
  (reader, actor) => (actor.window = reader.rect()),
  (reader, actor) => (actor.footprint = reader.take(reader.number())),
  (reader, actor) => (actor.uncheckedFrom = reader.number()),
  (reader, actor) => (actor.explainedAt = readExplanationOffsets(reader, actor.explainedAt)),
  (reader, actor) => (actor.sees = readToggledSerials(reader, actor.sees)),
];

/**
 * @param {Snapshot} snapshot
 * @returns {Snapshot}
 */
function copySnapshot({ index, ground, fogs, actors, pairRules }) {
  const copies = new Map(fogs);
  for (const [team, fog] of fogs) {
    copies.set(team, { ...fog, visible: fog.visible.slice(), explored: fog.explored.slice() });
  }
  return { index, ground: ground.slice(), fogs: copies, actors: new Map(actors), pairRules };
}

class Replay {
  /** @param {PageData} data */
  constructor(data) {
    this.data = data;
    this.rowBytes = Math.ceil(data.width / 8);
    /** @type {Snapshot} */
    this.now = {
      index: -1,
      ground: new Uint8Array(data.width * data.height * CELL_BYTES),
      fogs: new Map(),
      actors: new Map(),
      pairRules: { leftOut: false, matrix: null, allies: [] },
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

  /** Checkpoints are far enough apart to take about as much memory as the data between them. */
  keepCheckpoint() {
    const { entries, height } = this.data;
    const { index, ground, fogs, actors } = this.now;
    const last = this.checkpoints[this.checkpoints.length - 1];
    const size = ground.length + 2 * fogs.size * this.rowBytes * height + 400 * actors.size;
    if (entries[index].changesAt - entries[last.index].changesAt > Math.max(size, 1 << 18)) {
      this.checkpoints.push(copySnapshot(this.now));
    }
  }

  advance() {
    const { bytes, entries } = this.data;
    const entry = entries[++this.now.index];
    const reader = new Reader(bytes, entry.changesAt);
    for (const serial of entry.removed) this.now.actors.delete(serial);
    for (let serial = 0, step; (step = reader.number()) !== 0;) {
      this.readActor(reader, (serial += step));
    }
    if (reader.changes(this.now.ground)) this.groundVersion++;
    for (let team; (team = reader.number()) !== 0;) this.readFog(reader, team - 1);
    if (reader.number()) this.now.pairRules = readPairRules(reader);
  }

  /**
   * @param {Reader} reader
   * @param {number} team
   */
  readFog(reader, team) {
    const size = this.rowBytes * this.data.height;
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
        serial: reader.number(),
        worldFrame: reader.number(),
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
    const { name } = this.data.names[serial - 1];
    const previous = this.now.actors.get(serial) ?? { serial, name, explainedAt: [], sees: [] };
    // An actor's first record has all its other parts.
    const actor = /** @type {Actor} */ ({ ...previous });
    for (let rest = reader.number(), part = 0; rest !== 0; rest >>= 1, part++) {
      if (rest & 1) ACTOR_PARTS[part](reader, actor);
    }
    this.now.actors.set(serial, actor);
  }

  /** @param {number} side */
  fogsOf(side) {
    return [...this.now.fogs].filter(([team]) => side === ALL_SIDES || team === side);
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
    const at = (y * this.data.width + x) * CELL_BYTES;
    const [flags, ...bytes] = this.now.ground.subarray(at + 3, at + CELL_BYTES);
    return {
      isWall: (flags & 1) !== 0,
      isBrush: (flags & 2) !== 0,
      height: bytes[0] + 256 * bytes[1],
      wallTop: bytes[2] + 256 * bytes[3],
    };
  }

  /**
   * @param {Actor} a
   * @param {Actor} b
   */
  areEnemies(a, b) {
    const { allies } = this.now.pairRules;
    return a.team !== NO_TEAM && b.team !== NO_TEAM && !allies[a.team].includes(b.team);
  }

  /**
   * Returns whether the matrix keeps the pair. The library gives exact answers for the others.
   * @param {Actor} a
   * @param {Actor} b
   */
  matrixKeeps(a, b) {
    const who = this.now.pairRules.matrix?.who;
    if (who === "enemies") return this.areEnemies(a, b);
    if (who === "watchers") return a.words.includes("watcher") || b.words.includes("watcher");
    return who === "all";
  }

  /**
   * Returns whether the matrix keeps the pair, and has not checked it yet.
   * @param {Actor} a
   * @param {Actor} b
   */
  isUnchecked(a, b) {
    const [earlier, later] = a.serial < b.serial ? [a, b] : [b, a];
    if (a === b || later.uncheckedFrom === 0 || earlier.serial < later.uncheckedFrom) return false;
    return this.matrixKeeps(a, b);
  }
}

/**
 * @param {Actor} actor
 * @param {number} x
 * @param {number} y
 */
function inFootprint({ window, footprint }, x, y) {
  const column = x - window.x;
  const row = y - window.y;
  const inside = column >= 0 && row >= 0 && column < window.width && row < window.height;
  return inside && hasBit(footprint, row * window.width + column);
}

/** @param {Point} point */
function cellOf({ x, y }) {
  return { x: Math.floor(x), y: Math.floor(y) };
}

/**
 * Returns where the actor is drawn, or null for a passenger or an actor off the map.
 * @param {Actor} actor
 */
function drawnPlace(actor) {
  return actor.words.includes("passenger") ? null : actor.place;
}
