// The value types that both the world and the view use.
import { DOUBLE, enumType, INT32, internal, POINTER, struct, UINT32 } from "./c-types.js";

/** @import { ValueOf } from "./c-types.js" */

/** An actor with this team lifts nobody's fog, but it can be seen. */
export const TEAM_NONE = 0xffff;

/** @typedef {ValueOf<typeof POINT>} Point A point is a position in world units. */
export const POINT = struct("sightline_point", { x: DOUBLE, y: DOUBLE });

/** @typedef {ValueOf<typeof CELL>} Cell A cell is a column and a row of the grid. */
export const CELL = struct("sightline_cell", { x: INT32, y: INT32 });

/** @typedef {ValueOf<typeof RECT>} Rect A rectangle is in cells, and includes both corners. */
export const RECT = struct("sightline_rect", { x0: INT32, y0: INT32, x1: INT32, y1: INT32 });

/** @typedef {ValueOf<typeof REASON>} Reason A reason says why an actor was shown or hidden. */
export const REASON = enumType("sightline_reason", ["entered", "spawned", "left", "removed"]);

export const STRUCT_SIZE = internal(UINT32);

export const ALLOCATOR = internal(
  struct("sightline_allocator", { allocate: POINTER, release: POINTER, context: POINTER }),
);
