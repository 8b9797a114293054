/* One viewer on one grid, and what each cell is to that viewer. */
#ifndef SL_FOV_VIEWPOINT_H
#define SL_FOV_VIEWPOINT_H

#include "fov/fov.h"
#include "terrain/terrain_state.h"

typedef struct sl_gaze {
    const sl_layers *layers; /* NULL where the model is RANGE */
    const sl_viewer *viewer;
    sightline_model model; /* RANGE for a flying viewer */
    int32_t eye_level;
    int32_t ceiling; /* higher ground is too high; UINT16_MAX or more if none can be */
    int32_t target_height;
} sl_gaze;

static inline sl_gaze sl_gaze_of(const sl_fov_params *fov, const sl_viewer *viewer)
{
    sl_gaze gaze = {NULL, viewer, SIGHTLINE_MODEL_RANGE, 0, UINT16_MAX, fov->target_height};
    if (viewer->flying || fov->model == SIGHTLINE_MODEL_RANGE) {
        return gaze;
    }
    gaze.layers = fov->terrain->coarse[fov->coarseness];
    gaze.model = fov->model;
    int32_t ground = sl_value_at(gaze.layers, SL_VALUES_HEIGHT, viewer->x, viewer->y);
    gaze.eye_level = ground + viewer->eye;
    if (gaze.model != SIGHTLINE_MODEL_TERRAIN && gaze.layers->values[SL_VALUES_HEIGHT]) {
        gaze.ceiling = ground + fov->tolerance;
    }
    return gaze;
}

static inline bool sl_is_too_high(const sl_gaze *gaze, int32_t x, int32_t y)
{
    return sl_value_at(gaze->layers, SL_VALUES_HEIGHT, x, y) > gaze->ceiling;
}

/* A wall of the terrain that the viewer does not see over. */
static inline bool sl_is_standing_wall(const sl_gaze *gaze, int32_t x, int32_t y)
{
    if (!sl_bit_at(gaze->layers, SL_BITS_WALL, x, y)) {
        return false;
    }
    int32_t top = sl_value_at(gaze->layers, SL_VALUES_TOP, x, y);
    return top == 0 || gaze->eye_level <= sl_value_at(gaze->layers, SL_VALUES_HEIGHT, x, y) + top;
}

static inline bool sl_is_blocked_by_other(const sl_gaze *gaze, int32_t x, int32_t y)
{
    if (!sl_bit_at(gaze->layers, SL_BITS_BLOCKED, x, y)) {
        return false;
    }
    const sightline_rect *body = &gaze->viewer->body;
    bool own =
        gaze->viewer->blocks && x >= body->x0 && x <= body->x1 && y >= body->y0 && y <= body->y1;
    return !own || sl_bit_at(gaze->layers, SL_BITS_CROWDED, x, y);
}

static inline bool sl_is_wall(const sl_gaze *gaze, int32_t x, int32_t y)
{
    return sl_is_standing_wall(gaze, x, y) || sl_is_blocked_by_other(gaze, x, y);
}

static inline bool sl_is_in_other_brush(const sl_gaze *gaze, int32_t x, int32_t y)
{
    uint16_t region = sl_value_at(gaze->layers, SL_VALUES_BRUSH, x, y);
    return region != 0 &&
           region != sl_value_at(gaze->layers, SL_VALUES_BRUSH, gaze->viewer->x, gaze->viewer->y);
}

#endif
