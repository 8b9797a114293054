/* The state of one actor or source, and the conversion from world units to cells.
 *
 * A state is a plain value, which a queued spawn or set command carries. The actor table stores its
 * fields in columns, and actor_columns.h gathers them again. */
#ifndef SL_ACTORS_ACTOR_STATE_H
#define SL_ACTORS_ACTOR_STATE_H

#include "base/angle.h"
#include "base/bitset.h"
#include "base/real.h"
#include "platform/assert.h"

#include <sightline/senses.h>

#include <math.h>

#define SL_NO_SLOT UINT32_MAX

enum {
    SL_ALIVE = 1 << 0,
    SL_SOURCE = 1 << 1, /* A source projects a sense, but is never seen or paired. */
    SL_FLYING = 1 << 2,
    SL_STEALTH = 1 << 3,
    SL_BLOCKS = 1 << 4,
    SL_GHOST = 1 << 5,
    SL_ALWAYS_VISIBLE = 1 << 6,
    SL_PASSENGER = 1 << 7,
    SL_TEAM_OF_PARENT = 1 << 8, /* An attached source takes the team of its actor. */
    SL_EXPIRED = 1 << 9,        /* The running step ended this source, and may roll that back. */
    SL_WATCHER = 1 << 10,
    /* sl_state_derive_flags computes the flags from here on, so that a hot loop need not read the
     * fields behind them. */
    SL_OPAQUE = 1 << 11, /* The actor has SL_BLOCKS, and plain sight can see it. */
    SL_HAS_CONE = 1 << 12,
    SL_HAS_HIDE_DELAY = 1 << 13,
    SL_SIGHT_MISSES = 1 << 14, /* Sense 0 finds none of the actor's kinds. */
    SL_RAY_TARGET = 1 << 15    /* A sense with `with_sight` matters to the actor. */
};

/* A reach is a squared radius, in cells. */
enum { SL_MAX_REACH = SIGHTLINE_MAX_RADIUS * SIGHTLINE_MAX_RADIUS };

/* A removed actor loses SL_ALIVE, but keeps its other values until
 * its slot is reused. */
typedef struct sl_actor_state {
    sightline_point position; /* The position is in world units. */
    union {
        uint64_t id;         /* An actor has the id that the game gave it. */
        uint64_t last_frame; /* A source expires after this frame, or never if it is 0. */
    };
    int16_t x, y; /* This is the cell. Both are -1 off the map. */
    int32_t reach, inner_reach;
    uint32_t kinds, type;
    uint32_t generation;
    uint32_t parent; /* A source is attached to the actor in this slot, or has SL_NO_SLOT. */
    uint16_t team, flags, eye, facing, cone, hide_delay, block_top;
    uint8_t width, height, sense;
    bool own_eye; /* An attached source does not take the eye of its actor. */
} sl_actor_state;

/* This is the size of the map in cells, and in world units that of a cell and the map's corner. */
typedef struct sl_grid {
    int32_t width, height;
    double cell_size;
    sightline_point origin;
} sl_grid;

static inline bool sl_is_actor(const sl_actor_state *state)
{
    return (state->flags & (SL_ALIVE | SL_SOURCE)) == SL_ALIVE;
}

static inline bool sl_is_actor_on_map(const sl_actor_state *state)
{
    return sl_is_actor(state) && state->x >= 0;
}

static inline bool sl_has_footprint(const sl_actor_state *state)
{
    return (state->flags & (SL_ALIVE | SL_PASSENGER)) == SL_ALIVE && state->x >= 0 &&
           state->reach >= 0;
}

static inline bool sl_is_large(const sl_actor_state *state)
{
    return (state->width | state->height) > 1;
}

/* These are the kinds that a world's senses find. */
typedef struct sl_kinds_found {
    uint32_t by_sight;
    /* The senses with `with_sight` find these kinds, if the actor lacks stealth and if it has. */
    uint32_t with_sight, with_sight_if_stealthy;
} sl_kinds_found;

void sl_state_derive_flags(sl_actor_state *state, const sl_kinds_found *found);

static inline bool sl_is_blocking(const sl_actor_state *state)
{
    return (state->flags & (SL_OPAQUE | SL_PASSENGER)) == SL_OPAQUE && sl_is_actor_on_map(state);
}

/* Returns the cells that a body of that size in (x, y) occupies, clipped to the map. */
static inline sightline_rect sl_body_at(const sl_grid *grid, int32_t x, int32_t y, int32_t width,
                                        int32_t height)
{
    x -= width / 2;
    y -= height / 2;
    return (sightline_rect){sl_max_i32(x, 0), sl_max_i32(y, 0),
                            sl_min_i32(x + width, grid->width) - 1,
                            sl_min_i32(y + height, grid->height) - 1};
}

static inline sightline_rect sl_body_rect(const sl_actor_state *state, const sl_grid *grid)
{
    return sl_body_at(grid, state->x, state->y, state->width, state->height);
}

/* Returns the cells within `margin` of a rectangle, clipped to the map. */
static inline sightline_rect sl_grid_around(const sl_grid *grid, sightline_rect rect,
                                            int32_t margin)
{
    return (sightline_rect){sl_max_i32(rect.x0 - margin, 0), sl_max_i32(rect.y0 - margin, 0),
                            sl_min_i32(rect.x1 + margin, grid->width - 1),
                            sl_min_i32(rect.y1 + margin, grid->height - 1)};
}

static inline sightline_rect sl_grid_window(const sl_grid *grid, int32_t x, int32_t y,
                                            int32_t radius)
{
    return sl_grid_around(grid, (sightline_rect){x, y, x, y}, radius);
}

#ifdef __FAST_MATH__
#error "Positions become cells in strict floating point: build without -ffast-math."
#endif

static inline bool sl_point_is_finite(sightline_point point)
{
    return sl_is_finite(point.x) && sl_is_finite(point.y);
}

/* Returns the cell that contains a point given in cells. A point up to one cell outside the map is
 * clamped to the edge. A point farther out gives (-1, -1), which means off the map. */
static inline sightline_cell sl_cell_at(const sl_grid *grid, double x, double y)
{
    if (SL_LIKELY(x >= 0 && x < grid->width && y >= 0 && y < grid->height)) {
        return (sightline_cell){(int32_t)x, (int32_t)y};
    }
    if (x >= -1 && x < grid->width + 1 && y >= -1 && y < grid->height + 1) {
        return (sightline_cell){sl_min_i32(sl_max_i32((int32_t)x, 0), grid->width - 1),
                                sl_min_i32(sl_max_i32((int32_t)y, 0), grid->height - 1)};
    }
    return (sightline_cell){-1, -1};
}

static inline sightline_cell sl_grid_cell(const sl_grid *grid, sightline_point position)
{
    return sl_cell_at(grid, (position.x - grid->origin.x) / grid->cell_size,
                      (position.y - grid->origin.y) / grid->cell_size);
}

static inline void sl_state_set_location(sl_actor_state *state, sightline_point position,
                                         sightline_cell cell)
{
    SL_ASSERT(cell.x >= -1 && cell.x < SIGHTLINE_MAX_SIDE && (cell.x < 0) == (cell.y < 0));
    state->position = position;
    state->x = (int16_t)cell.x;
    state->y = (int16_t)cell.y;
}

static inline void sl_state_move_to(sl_actor_state *state, const sl_grid *grid,
                                    sightline_point position)
{
    sl_state_set_location(state, position, sl_grid_cell(grid, position));
}

/* Converts a point in cells to world units. */
static inline sightline_point sl_grid_point(const sl_grid *grid, double x, double y)
{
    return (sightline_point){grid->origin.x + x * grid->cell_size,
                             grid->origin.y + y * grid->cell_size};
}

static inline sightline_point sl_cell_centre(const sl_grid *grid, sightline_cell cell)
{
    return sl_grid_point(grid, cell.x + 0.5, cell.y + 0.5);
}

/* Converts a radius in world units to a reach. Fails if the radius is negative, not finite or too
 * large. The last error then calls it `name`. */
sightline_status sl_grid_reach(const sl_grid *grid, const char *name, double radius,
                               int32_t *reach);

#endif
