// The structs and enums of teams.h and explain.h.
import {
  BOOL,
  COUNT,
  enumType,
  INT32,
  list,
  struct,
  UINT16,
  UINT32,
  UINT53,
  UINT64,
} from "./c-types.js";
import { CELL, POINT, REASON } from "./common.js";
import { LINE } from "./terrain.js";
import { ACTOR, nullable, SOURCE } from "./world-common.js";

/** @import { ValueOf } from "./c-types.js" */

/** @typedef {ValueOf<typeof FOG>} Fog */
export const FOG = enumType("sightline_fog", ["unseen", "explored", "visible"]);

/** @typedef {ValueOf<typeof CELL_DELTA>} CellDelta Cell (x + i, y + j) is bit 8 * j + i. */
export const CELL_DELTA = struct("sightline_cell_delta", {
  x: INT32,
  y: INT32,
  shown: UINT64,
  hidden: UINT64,
  explored: UINT64,
});

const EXPLORED_DELTA = struct("sightline_explored_delta", {
  x: INT32,
  y: INT32,
  explored: UINT64,
  forgotten: UINT64,
});

/** @typedef {ValueOf<typeof ACTOR_DELTA>} ActorDelta */
export const ACTOR_DELTA = struct("sightline_actor_delta", {
  actor: ACTOR,
  id: UINT64,
  reason: REASON,
});

/** @typedef {ValueOf<typeof GHOST>} Ghost */
export const GHOST = struct("sightline_ghost", {
  actor: ACTOR,
  id: UINT64,
  frame: UINT53,
  position: POINT,
  cell: CELL,
  team: UINT16,
  width: UINT16,
  height: UINT16,
  kinds: UINT32,
  type: UINT32,
});

/** @typedef {ValueOf<typeof DELTAS>} Deltas */
export const DELTAS = struct("sightline_deltas", {
  cells: list(CELL_DELTA, "cellCount"),
  cellCount: COUNT,
  shown: list(ACTOR_DELTA, "shownCount"),
  hidden: list(ACTOR_DELTA, "hiddenCount"),
  shownCount: COUNT,
  hiddenCount: COUNT,
  contactsGained: list(ACTOR_DELTA, "contactsGainedCount"),
  contactsLost: list(ACTOR_DELTA, "contactsLostCount"),
  contactsGainedCount: COUNT,
  contactsLostCount: COUNT,
  ghostsAdded: list(GHOST, "ghostsAddedCount"),
  ghostsDropped: list(GHOST, "ghostsDroppedCount"),
  ghostsAddedCount: COUNT,
  ghostsDroppedCount: COUNT,
  exploredForgotten: BOOL,
  exploredAll: BOOL,
  explored: list(EXPLORED_DELTA, "exploredCount"),
  exploredCount: COUNT,
});

/** @typedef {ValueOf<typeof RULE>} Rule */
export const RULE = enumType("sightline_rule", [
  "overrideShow",
  "own",
  "shared",
  "alwaysVisible",
  "spectator",
  "seen",
  "hideDelay",
  "revealed",
  "overrideHide",
  "passenger",
  "offMap",
  "kind",
  "stealth",
  "blocked",
  "outOfRange",
  "noViewer",
]);

/** @typedef {ValueOf<typeof VIEWER_LINE>} ViewerLine */
export const VIEWER_LINE = struct("sightline_viewer_line", {
  actor: nullable(ACTOR),
  source: nullable(SOURCE),
  team: UINT32,
  sense: UINT32,
  reach: INT32,
  from: CELL,
  to: CELL,
  line: LINE,
  blocker: nullable(ACTOR),
});

/**
 * @typedef {Omit<ValueOf<typeof EXPLANATION>, "hasViewer" | "nearest">
 *   & { nearest: ViewerLine | null }} Explanation
 */
export const EXPLANATION = struct("sightline_explanation", {
  visible: BOOL,
  contact: BOOL,
  hasViewer: BOOL,
  rule: RULE,
  ruleOfSight: RULE,
  framesLeft: UINT32,
  covering: UINT32,
  jammed: UINT32,
  jammers: UINT32,
  nearest: VIEWER_LINE,
});
