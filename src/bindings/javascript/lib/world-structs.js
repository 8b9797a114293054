// The structs of world.h and save.h.
import {
  BOOL,
  DOUBLE,
  fixedArray,
  internal,
  optionsStruct,
  POINTER,
  SIZE,
  struct,
  UINT32,
  UINT53,
} from "./c-types.js";
import { ALLOCATOR, POINT, STRUCT_SIZE } from "./common.js";
import { MODEL, SENSE } from "./sources.js";

/** @import { ValueOf } from "./c-types.js" */

/** @typedef {ValueOf<typeof WORLD_OPTIONS>} WorldSettings */
export const WORLD_OPTIONS = optionsStruct(
  "sightline_world_options",
  {
    structSize: STRUCT_SIZE,
    width: UINT32,
    height: UINT32,
    teams: UINT32,
    map: internal(POINTER),
    cellSize: DOUBLE,
    origin: POINT,
    model: MODEL,
    tolerance: UINT32,
    targetHeight: UINT32,
    handleTag: UINT32,
    senses: fixedArray(SENSE, 8),
    trackedContacts: BOOL,
    timeline: UINT32,
    pool: internal(POINTER),
    threads: internal(UINT32),
    lanes: internal(UINT32),
    jobSize: internal(UINT32),
    simd: internal(UINT32),
    allocator: ALLOCATOR,
    memoryBudget: UINT53,
    actorCapacity: UINT32,
    reserveGrids: BOOL,
    timeJobs: internal(BOOL),
  },
  "sightline_world_options_init",
);

/** @typedef {ValueOf<typeof STATS>} Stats */
export const STATS = struct("sightline_stats", {
  actors: UINT53,
  sources: UINT53,
  actorsOffMap: UINT53,
  footprintsComputed: UINT53,
  pairsChecked: UINT53,
  threadsUsed: internal(UINT53),
  phaseNs: fixedArray(UINT53, 8),
  serialNs: internal(UINT53),
  longestJobsNs: internal(UINT53),
});

/** @typedef {ValueOf<typeof MEMORY>} Memory */
export const MEMORY = struct("sightline_memory", {
  total: UINT53,
  actors: UINT53,
  grids: UINT53,
  terrain: UINT53,
  pairs: UINT53,
  frame: UINT53,
  allocations: UINT53,
});

export const SAVE_OPTIONS = optionsStruct("sightline_save_options", {
  structSize: STRUCT_SIZE,
  omitMap: BOOL,
  attachment: internal(POINTER),
  attachmentSize: internal(SIZE),
});
