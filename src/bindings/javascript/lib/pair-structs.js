// The structs and enums of pairs.h.
import {
  BOOL,
  COUNT,
  DOUBLE,
  enumType,
  internal,
  list,
  optionsStruct,
  POINTER,
  struct,
  UINT16,
  UINT32,
  UINT53,
  UINT64,
} from "./c-types.js";
import { CELL, POINT, STRUCT_SIZE } from "./common.js";
import { ACTOR } from "./world-common.js";

/** @import { ValueOf } from "./c-types.js" */

/** @typedef {ValueOf<typeof PAIR_OPTIONS>} PairOptions */
export const PAIR_OPTIONS = optionsStruct(
  "sightline_pair_options",
  {
    structSize: STRUCT_SIZE,
    response: UINT32,
    budget: UINT53,
    range: enumType("sightline_pair_range", ["sight", "all"]),
    who: enumType("sightline_pair_who", ["all", "enemies", "watchers"]),
    rules: enumType("sightline_pair_rules", ["sight", "game"]),
    recordSize: internal(UINT32),
    lineOfSight: internal(POINTER),
    refreshRecords: internal(POINTER),
    context: internal(POINTER),
    overlap: internal(BOOL),
  },
  "sightline_pair_options_init",
);

/** @typedef {ValueOf<typeof PAIR_ACTOR>} PairActor */
export const PAIR_ACTOR = struct("sightline_pair_actor", {
  actor: ACTOR,
  id: UINT64,
  position: POINT,
  cell: CELL,
  team: UINT16,
  eye: UINT16,
  facing: UINT16,
  cone: UINT16,
});

export const PAIR_CHECK = struct("sightline_pair_check", {
  a: PAIR_ACTOR,
  b: PAIR_ACTOR,
  distance: DOUBLE,
  record: internal(POINTER),
  aSeesB: BOOL,
  bSeesA: BOOL,
});

/** @typedef {ValueOf<typeof PAIR_STATS>} PairStats */
export const PAIR_STATS = struct("sightline_pair_stats", {
  pairs: UINT53,
  checked: UINT53,
  response: UINT53,
  oldest: UINT53,
});

const PAIR_DELTA = struct("sightline_pair_delta", { a: ACTOR, b: ACTOR, aId: UINT64, bId: UINT64 });

/** @typedef {ValueOf<typeof PAIR_DELTAS>} PairDeltas */
export const PAIR_DELTAS = struct("sightline_pair_deltas", {
  shown: list(PAIR_DELTA, "shownCount"),
  hidden: list(PAIR_DELTA, "hiddenCount"),
  shownCount: COUNT,
  hiddenCount: COUNT,
});

const SIGHT_DELTA = struct("sightline_sight_delta", {
  watcher: ACTOR,
  target: ACTOR,
  watcherId: UINT64,
  targetId: UINT64,
});

/** @typedef {ValueOf<typeof SIGHT_DELTAS>} SightDeltas */
export const SIGHT_DELTAS = struct("sightline_sight_deltas", {
  gained: list(SIGHT_DELTA, "gainedCount"),
  lost: list(SIGHT_DELTA, "lostCount"),
  gainedCount: COUNT,
  lostCount: COUNT,
});

/** @typedef {ValueOf<typeof PAIR>} Pair */
export const PAIR = struct("sightline_pair", {
  distance: DOUBLE,
  age: UINT53,
  record: internal(POINTER),
  checked: BOOL,
  visible: BOOL,
  aSeesB: BOOL,
  bSeesA: BOOL,
  swapped: internal(BOOL),
});
