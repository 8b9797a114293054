/* The rules of sight that concern a single cell: range, cone, high ground, walls, blocking actors
 * and brush. sight_rules.c adds the rules that concern a line. Cells are in grid coordinates. */
#ifndef SL_FOV_SIGHT_RULES_H
#define SL_FOV_SIGHT_RULES_H

#include "fov/cone.h"

#include <stdlib.h>

/* A view context holds what the rules need to know about one viewer. It borrows its pointers. */
typedef struct sl_view_ctx {
    const sl_layers *layers;     /* This is the sense's grid, or NULL in the range model. */
    const sl_blockers *blockers; /* These apply only if `layers` has SL_BITS_BLOCKED. */
    const sl_viewer *viewer;
    sightline_model model; /* A flying viewer has the range model, whatever its sense has. */
    int32_t eye_level;     /* This is the height of the viewer's ground plus its eye. */
    int32_t ceiling; /* Ground above this is too high. It is at least UINT16_MAX if none can be. */
    /* The remaining members are copies of those of sl_fov_params. */
    int32_t target_height;
    uint16_t min_wall_top;
    bool format_1_rules;
} sl_view_ctx;

static inline sl_view_ctx sl_view_ctx_of(const sl_fov_params *fov, const sl_viewer *viewer)
{
    sl_view_ctx view = {.viewer = viewer,
                        .model = SIGHTLINE_MODEL_RANGE,
                        .ceiling = UINT16_MAX,
                        .target_height = fov->target_height,
                        .min_wall_top = fov->min_wall_top,
                        .format_1_rules = fov->format_1_rules};
    if (viewer->flying || fov->model == SIGHTLINE_MODEL_RANGE) {
        return view;
    }
    view.layers = fov->terrain->coarse[fov->coarseness];
    SL_ASSERT(view.layers != NULL); /* sl_fov_prepare has built the coarse grid. */
    view.blockers = &fov->terrain->blockers;
    view.model = fov->model;
    int32_t ground = sl_value_at(view.layers, SL_VALUES_HEIGHT, viewer->x, viewer->y);
    view.eye_level = ground + viewer->eye;
    if (view.model != SIGHTLINE_MODEL_TERRAIN && view.layers->values[SL_VALUES_HEIGHT]) {
        view.ceiling = ground + fov->tolerance;
    }
    return view;
}

static inline int32_t sl_sign(int32_t value)
{
    return (value > 0) - (value < 0);
}

static inline bool sl_is_in_range(const sl_viewer *viewer, int32_t x, int32_t y)
{
    int32_t dx = x - viewer->x;
    int32_t dy = y - viewer->y;
    return dx * dx + dy * dy <= viewer->reach;
}

static inline bool sl_is_in_cone(const sl_fov_params *fov, const sl_viewer *viewer, int32_t x,
                                 int32_t y)
{
    if (viewer->cone >= SL_FULL_CIRCLE) {
        return true;
    }
    sl_cone cone = sl_cone_of(fov, viewer);
    return sl_cone_contains(&cone, x - viewer->x, y - viewer->y);
}

static inline bool sl_is_too_high(const sl_view_ctx *view, int32_t x, int32_t y)
{
    return sl_value_at(view->layers, SL_VALUES_HEIGHT, x, y) > view->ceiling;
}

/* Returns whether a wall or blocking actor with this top, in this cell, is a wall to the viewer. It
 * is none if the viewer sees over it, or if it is too low to matter to the sense. */
static inline bool sl_is_opaque_top(const sl_view_ctx *view, int32_t x, int32_t y, int32_t top)
{
    return top == 0 || (top >= view->min_wall_top &&
                        view->eye_level <= sl_value_at(view->layers, SL_VALUES_HEIGHT, x, y) + top);
}

/* Returns whether the cell is a wall of the terrain that the viewer cannot see over. */
static inline bool sl_is_opaque_wall(const sl_view_ctx *view, int32_t x, int32_t y)
{
    return sl_bit_at(view->layers, SL_BITS_WALL, x, y) &&
           sl_is_opaque_top(view, x, y, sl_value_at(view->layers, SL_VALUES_WALL_TOP, x, y));
}

/* This is the far end of a line of sight. */
typedef struct sl_line_end {
    int32_t steps; /* The line takes this many steps along its longer axis. */
    int32_t level; /* The line ends at this height. */
} sl_line_end;

static inline int32_t sl_steps_to(const sl_viewer *viewer, int32_t x, int32_t y)
{
    return sl_max_i32(abs(x - viewer->x), abs(y - viewer->y));
}

static inline sl_line_end sl_line_end_at(const sl_view_ctx *view, int32_t x, int32_t y)
{
    return (sl_line_end){sl_steps_to(view->viewer, x, y),
                         sl_value_at(view->layers, SL_VALUES_HEIGHT, x, y) + view->target_height};
}

/* Returns false only if the sense's grid has no blocking actor with a top. */
static inline bool sl_has_low_blockers(const sl_view_ctx *view)
{
    return view->layers->bits[SL_BITS_BLOCKED] && sl_blockers_have_tops(view->blockers);
}

/* Returns whether a line can pass over a low wall whose top is not below the viewer's eye. */
static inline bool sl_lines_rise_over_walls(const sl_view_ctx *view)
{
    return view->model == SIGHTLINE_MODEL_TERRAIN &&
           (view->layers->bits[SL_BITS_LOW_WALL] || sl_has_low_blockers(view)) &&
           !view->format_1_rules;
}

/* Returns whether the line to `end` passes above a wall or blocking actor with this top. */
static inline bool sl_line_passes_above(const sl_view_ctx *view, int32_t x, int32_t y, int64_t top,
                                        sl_line_end end)
{
    if (top == 0 || !sl_lines_rise_over_walls(view)) {
        return false;
    }
    int64_t k = sl_steps_to(view->viewer, x, y);
    return view->eye_level * (end.steps - k) + end.level * k >
           (sl_value_at(view->layers, SL_VALUES_HEIGHT, x, y) + top) * end.steps;
}

/* Returns whether the cell is a wall of the terrain that stops a line through it. */
static inline bool sl_wall_stops_line(const sl_view_ctx *view, int32_t x, int32_t y,
                                      sl_line_end end)
{
    return sl_is_opaque_wall(view, x, y) &&
           !sl_line_passes_above(view, x, y, sl_value_at(view->layers, SL_VALUES_WALL_TOP, x, y),
                                 end);
}

/* Returns whether the cell is in a region of brush that the viewer is not in. */
static inline bool sl_is_in_other_brush(const sl_view_ctx *view, int32_t x, int32_t y)
{
    uint16_t region = sl_value_at(view->layers, SL_VALUES_BRUSH, x, y);
    return region != 0 &&
           region != sl_value_at(view->layers, SL_VALUES_BRUSH, view->viewer->x, view->viewer->y);
}

/* The next two functions cast one ray, and are in ray.c. They test whether the line to the cell is
 * above the ground, which only the terrain model asks, and whether it is clear of blockers. */
bool sl_ray_clears_ground(const sl_view_ctx *view, int32_t x, int32_t y);
bool sl_ray_clears_blockers(const sl_view_ctx *view, int32_t x, int32_t y);

static inline bool sl_is_own_cell(const sl_viewer *viewer, int32_t x, int32_t y)
{
    const sightline_rect *body = &viewer->body;
    return viewer->blocks && x >= body->x0 && x <= body->x1 && y >= body->y0 && y <= body->y1;
}

/* Returns the highest top of the actors other than the viewer that block the cell. There must be
 * such an actor. */
static inline uint16_t sl_top_of_others(const sl_view_ctx *view, int32_t x, int32_t y)
{
    if (!sl_blockers_have_tops(view->blockers)) {
        return 0;
    }
    uint16_t highest = sl_blockers_highest_top(view->blockers, view->layers, x, y);
    return sl_is_own_cell(view->viewer, x, y) && highest == view->viewer->block_top
               ? sl_blockers_second_top(view->blockers, view->layers, x, y)
               : highest;
}

/* Returns whether an actor other than the viewer blocks the cell, and the viewer cannot see over
 * it. A cell that brush or the ground hides from the viewer does not count, because its shadow
 * would give the actor away. */
static inline bool sl_is_blocked_by_other(const sl_view_ctx *view, int32_t x, int32_t y)
{
    if (!sl_bit_at(view->layers, SL_BITS_BLOCKED, x, y)) {
        return false;
    }
    if (sl_is_own_cell(view->viewer, x, y) &&
        !sl_bit_at(view->layers, SL_BITS_BLOCKED_TWICE, x, y)) {
        return false;
    }
    return sl_is_opaque_top(view, x, y, sl_top_of_others(view, x, y)) &&
           (view->format_1_rules ||
            (!sl_is_in_other_brush(view, x, y) && sl_ray_clears_ground(view, x, y)));
}

/* Returns whether a blocking actor stops a line through the cell. */
static inline bool sl_actor_stops_line(const sl_view_ctx *view, int32_t x, int32_t y,
                                       sl_line_end end)
{
    return sl_is_blocked_by_other(view, x, y) &&
           !sl_line_passes_above(view, x, y, sl_top_of_others(view, x, y), end);
}

/* Returns whether the cell is a wall for this viewer. A blocking actor counts as one. */
static inline bool sl_is_wall(const sl_view_ctx *view, int32_t x, int32_t y)
{
    return sl_is_opaque_wall(view, x, y) || sl_is_blocked_by_other(view, x, y);
}

#endif
