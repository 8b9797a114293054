/* The rules of sight that concern a single cell: range, cone, high ground, walls, blocking actors
 * and brush. sight_rules.c adds the rules that concern a line. Cells are in grid coordinates. */
#ifndef SL_FOV_SIGHT_RULES_H
#define SL_FOV_SIGHT_RULES_H

#include "fov/cone.h"

/* A view context holds what the rules need to know about one viewer. It borrows both pointers. */
typedef struct sl_view_ctx {
    const sl_layers *layers; /* This is the sense's grid, or NULL in the range model. */
    const sl_viewer *viewer;
    sightline_model model; /* A flying viewer has the range model, whatever its sense has. */
    int32_t eye_level;     /* This is the height of the viewer's ground plus its eye. */
    int32_t ceiling; /* Ground above this is too high. It is at least UINT16_MAX if none can be. */
    int32_t target_height;
} sl_view_ctx;

static inline sl_view_ctx sl_view_ctx_of(const sl_fov_params *fov, const sl_viewer *viewer)
{
    sl_view_ctx view = {NULL, viewer, SIGHTLINE_MODEL_RANGE, 0, UINT16_MAX, fov->target_height};
    if (viewer->flying || fov->model == SIGHTLINE_MODEL_RANGE) {
        return view;
    }
    view.layers = fov->terrain->coarse[fov->coarseness];
    SL_ASSERT(view.layers != NULL); /* sl_fov_prepare has built the coarse grid. */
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

static inline bool sl_is_in_cone(const sl_viewer *viewer, int32_t x, int32_t y)
{
    if (viewer->cone >= SL_FULL_CIRCLE) {
        return true;
    }
    sl_cone cone = sl_cone_of(viewer);
    return sl_cone_contains(&cone, x - viewer->x, y - viewer->y);
}

static inline bool sl_is_too_high(const sl_view_ctx *view, int32_t x, int32_t y)
{
    return sl_value_at(view->layers, SL_VALUES_HEIGHT, x, y) > view->ceiling;
}

/* Returns whether the cell is a wall of the terrain that the viewer cannot see over. */
static inline bool sl_is_opaque_wall(const sl_view_ctx *view, int32_t x, int32_t y)
{
    if (!sl_bit_at(view->layers, SL_BITS_WALL, x, y)) {
        return false;
    }
    int32_t top = sl_value_at(view->layers, SL_VALUES_WALL_TOP, x, y);
    return top == 0 || view->eye_level <= sl_value_at(view->layers, SL_VALUES_HEIGHT, x, y) + top;
}

/* Returns whether an actor other than the viewer blocks the cell. */
static inline bool sl_is_blocked_by_other(const sl_view_ctx *view, int32_t x, int32_t y)
{
    if (!sl_bit_at(view->layers, SL_BITS_BLOCKED, x, y)) {
        return false;
    }
    const sightline_rect *body = &view->viewer->body;
    bool own =
        view->viewer->blocks && x >= body->x0 && x <= body->x1 && y >= body->y0 && y <= body->y1;
    return !own || sl_bit_at(view->layers, SL_BITS_BLOCKED_TWICE, x, y);
}

/* Returns whether the cell is a wall for this viewer. A blocking actor counts as one. */
static inline bool sl_is_wall(const sl_view_ctx *view, int32_t x, int32_t y)
{
    return sl_is_opaque_wall(view, x, y) || sl_is_blocked_by_other(view, x, y);
}

/* Returns whether the cell is in a region of brush that the viewer is not in. */
static inline bool sl_is_in_other_brush(const sl_view_ctx *view, int32_t x, int32_t y)
{
    uint16_t region = sl_value_at(view->layers, SL_VALUES_BRUSH, x, y);
    return region != 0 &&
           region != sl_value_at(view->layers, SL_VALUES_BRUSH, view->viewer->x, view->viewer->y);
}

#endif
