// Plays the script of tests/portable through the package's public API, and makes the lines of
// digests that portable_game.c prints. This module runs in Node and in a browser.
import { TerrainMap, World } from "sightline";
import { View } from "sightline/view";

/** These are the names of the script's enum values, by the key that holds them. */
const ENUMS = {
  model: ["open", "levels", "terrain", "range", "ofWorld"],
  effect: ["see", "detect", "contact", "jam"],
  range: ["sight", "all"],
  who: ["all", "enemies", "watchers"],
  rules: ["sight", "game"],
  value: ["auto", "show", "hide"],
};

/** Entry i has the options that bit i of the SIGHTLINE_SET_ bits names. */
const KEYS_BY_SET_BIT = [
  ["team"],
  ["position", "cell"],
  ["sight", "radius", "reach"],
  ["innerSight", "innerRadius", "innerReach"],
  ["eye"],
  ["facing"],
  ["cone"],
  ["width", "height"],
  ["kinds"],
  ["hideDelay"],
  ["flying"],
  ["stealth"],
  ["blocks"],
  ["ghost"],
  ["alwaysVisible"],
  ["passenger"],
  ["type"],
  ["blockTop"],
  ["watcher"],
];

/** The package has no lanes, and sets `has_both_units` itself. */
const DROPPED_KEYS = ["lanes", "has_both_units"];

function convertValue(key, value) {
  if (key in ENUMS) return ENUMS[key][value];
  if (key === "id") return BigInt(value);
  if (key === "options") return convertObject(value);
  if (key === "senses") return value.map(convertObject);
  if (key === "rect") return { x0: value[0], y0: value[1], x1: value[2], y1: value[3] };
  if (key === "walls" || key === "bits") return Uint8Array.from(value);
  if (["heights", "wall_tops", "brush"].includes(key)) return Uint16Array.from(value);
  if (["position", "cell", "origin"].includes(key)) return { x: value[0], y: value[1] };
  return value;
}

/** Converts the keys and values of a call, or of its options, to the package's forms. */
function convertObject(object) {
  const entries = Object.entries(object)
    .filter(([key, value]) => value !== null && !DROPPED_KEYS.includes(key))
    .map(([key, value]) => [
      key.replace(/_(.)/g, (_, letter) => letter.toUpperCase()),
      convertValue(key, value),
    ]);
  return Object.fromEntries(entries);
}

function changesOf({ options, fields }) {
  const keys = KEYS_BY_SET_BIT.filter((_, bit) => fields & (1 << bit)).flat();
  const given = ["inCells", ...keys].filter((key) => key in options);
  return Object.fromEntries(given.map((key) => [key, options[key]]));
}

/** Returns the 32-bit FNV-1a of the bytes, in hexadecimal. */
export function digest(bytes) {
  let hash = 0x811c9dc5;
  for (const byte of bytes) hash = Math.imul(hash ^ byte, 0x01000193);
  return (hash >>> 0).toString(16).padStart(8, "0");
}

/** Each public method plays the script's call of that name. */
class Player {
  lines = [];
  #map;
  #world;
  #views;
  #save;
  #actors = [];
  #sources = [];
  #laneMoves = [];

  map_create({ options }) {
    this.#map = new TerrainMap(options);
  }

  world_create({ options }) {
    const { width, height, teams } = options;
    this.#world = new World({ ...options, map: this.#map });
    this.#map.dispose();
    this.#views = Array.from({ length: teams }, (_, team) => new View({ width, height, team }));
  }

  world_load({ options }) {
    this.#world.dispose();
    this.#world = World.load(this.#save, options);
  }

  world_step() {
    const world = this.#world;
    // In C, a step applies the other commands first, and then each lane in order.
    for (const move of this.#laneMoves.splice(0).sort((a, b) => a.lane - b.lane)) {
      if (move.cell) this.actors_move_to_cells(move);
      else this.#moveInBatch(move);
    }
    world.step();
    this.#save = world.save();
    const packets = this.#views.map((_, team) => world.wire.encode(team));
    this.#views.forEach((view, team) => view.apply(packets[team]));
    const words = [
      ["frame", world.frame, "hash", world.hash.toString(16).padStart(16, "0")],
      ["save", digest(this.#save), "packets", ...packets.map(digest)],
      ["fog", ...this.#views.map((view) => digest(view.texture()))],
    ];
    this.lines.push(words.flat().join(" "));
  }

  #moveInBatch({ actor, position }) {
    this.#world.actors.moveMany([this.#actors[actor]], Float64Array.of(position.x, position.y));
  }

  actors_move_to_cells({ actor, cell }) {
    this.#world.actors.moveManyToCells([this.#actors[actor]], Int32Array.of(cell.x, cell.y));
  }

  source_add({ options, follow }) {
    this.#sources.push(this.#world.sources.add({ ...options, follow: this.#actors[follow] }));
  }

  source_remove({ source, mayBeGone }) {
    try {
      this.#world.sources.remove(this.#sources[source]);
    } catch (error) {
      if (!mayBeGone || error.status !== "handle") throw error;
    }
  }

  source_set = (call) => this.#world.sources.set(this.#sources[call.source], changesOf(call));
  lane_move = (call) => this.#laneMoves.push(call);
  lane_move_to_cells = (call) => this.#laneMoves.push(call);
  actor_spawn = ({ options }) => this.#actors.push(this.#world.actors.spawn(options));
  actor_move = ({ actor, position }) => this.#world.actors.move(this.#actors[actor], position);
  actor_set = (call) => this.#world.actors.set(this.#actors[call.actor], changesOf(call));
  actor_remove = ({ actor }) => this.#world.actors.remove(this.#actors[actor]);
  actor_reveal = ({ actor, team, frames }) =>
    this.#world.actors.reveal(this.#actors[actor], team, frames);
  actor_override = ({ actor, team, value }) =>
    this.#world.actors.override(this.#actors[actor], team, value);
  terrain_wall = ({ rect, top }) => this.#world.terrain.wall(rect, top);
  terrain_clear = ({ rect }) => this.#world.terrain.clear(rect);
  terrain_height = ({ rect, height }) => this.#world.terrain.height(rect, height);
  terrain_brush = ({ rect, region }) => this.#world.terrain.brush(rect, region);
  team_share = ({ from, to, on }) => this.#world.teams.share(from, to, on);
  teams_ally = ({ teams, on }) => this.#world.teams.ally(teams, on);
  team_reveal_all = ({ team, on }) => this.#world.teams.revealAll(team, on);
  team_explore_all = ({ team }) => this.#world.teams.exploreAll(team);
  team_forget = ({ team }) => this.#world.teams.forget(team);
  team_give_map = ({ from, to }) => this.#world.teams.giveMap(from, to);
  team_explore = ({ team, rect, bits, on }) => this.#world.teams.explore(team, rect, { bits, on });
  team_drop_ghosts = ({ team, rect }) => this.#world.teams.dropGhosts(team, rect);
  pairs_enable = ({ options }) => this.#world.pairs.enable(options);
  pairs_set_pace = ({ response, budget }) => this.#world.pairs.setPace(response, budget);

  dispose() {
    for (const object of [this.#world, ...this.#views]) object.dispose();
  }
}

/** Plays the calls, and returns one line of digests for each frame. */
export function playScript(calls) {
  const player = new Player();
  for (const call of calls) {
    if (!(call.call in player)) throw new Error(`the player lacks the call ${call.call}`);
    player[call.call](convertObject(call));
  }
  player.dispose();
  return player.lines;
}
