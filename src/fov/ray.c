/* One cell by one ray, which ends at the first thing that stops it. rules.c is its plain twin. */
#include "fov/cone.h"
#include "fov/viewpoint.h"

#include <stdlib.h>

/* A line as `length` steps along its longer axis, which take it `drift` along the shorter. */
typedef struct ray {
    sightline_cell along, aside;
    int32_t length, drift;
} ray;

static int32_t sign(int32_t value)
{
    return (value > 0) - (value < 0);
}

static inline ray ray_to(const sl_viewer *viewer, int32_t x, int32_t y)
{
    int32_t dx = x - viewer->x;
    int32_t dy = y - viewer->y;
    sightline_cell level = {sign(dx), 0};
    sightline_cell upright = {0, sign(dy)};
    return abs(dx) >= abs(dy) ? (ray){level, upright, abs(dx), abs(dy)}
                              : (ray){upright, level, abs(dy), abs(dx)};
}

/* `walls` is the layer of walls where they are the only blockers and all unlimited, else NULL. */
static inline bool stops(const sl_gaze *gaze, const uint32_t *walls, int32_t x, int32_t y)
{
    if (walls) {
        return (walls[sl_word_index(gaze->layers, x, y)] >> (x & 31) & 1) != 0;
    }
    return sl_is_too_high(gaze, x, y) || sl_is_wall(gaze, x, y);
}

/* Between two steps the line stays in its lane of cells, or changes lane before, at or after the
 * border between the steps: `past` is then above, at or below `drift`. */
SL_INLINE bool is_clear(const sl_gaze *gaze, const uint32_t *walls, ray line)
{
    int32_t x = gaze->viewer->x;
    int32_t y = gaze->viewer->y;
    int32_t past = -line.length;
    for (int32_t left = line.length; left > 0; left--) {
        past += 2 * line.drift;
        if (past > 0) {
            bool early = stops(gaze, walls, x + line.aside.x, y + line.aside.y);
            bool late = stops(gaze, walls, x + line.along.x, y + line.along.y);
            if ((early || past < line.drift) && (late || past > line.drift)) {
                return false;
            }
            past -= 2 * line.length;
            x += line.aside.x;
            y += line.aside.y;
        }
        x += line.along.x;
        y += line.along.y;
        if (left > 1 && stops(gaze, walls, x, y)) {
            return false;
        }
    }
    return true;
}

static bool passes_blockers(const sl_gaze *gaze, ray line)
{
    uint32_t *const *bits = gaze->layers->bits;
    if (bits[SL_BITS_LOW_WALL] || bits[SL_BITS_BLOCKED] || gaze->ceiling < UINT16_MAX) {
        return is_clear(gaze, NULL, line);
    }
    return bits[SL_BITS_WALL] == NULL || is_clear(gaze, bits[SL_BITS_WALL], line);
}

static bool passes_ground(const sl_gaze *gaze, ray line, int32_t x, int32_t y)
{
    const sl_layers *layers = gaze->layers;
    const uint16_t *heights = layers->values[SL_VALUES_HEIGHT];
    if (heights == NULL) {
        return true;
    }
    int64_t rise = heights[sl_value_index(layers, x, y)] + gaze->target_height - gaze->eye_level;
    int64_t level = (int64_t)gaze->eye_level * line.length;
    int32_t along = line.along.y * layers->width + line.along.x;
    int32_t aside = line.aside.y * layers->width + line.aside.x;
    const uint16_t *cell = heights + sl_value_index(layers, gaze->viewer->x, gaze->viewer->y);
    int32_t share = 0; /* of the outer cell, out of `length` */
    for (int32_t k = 1; k < line.length; k++) {
        share += line.drift;
        bool turns = share >= line.length;
        share -= turns ? line.length : 0;
        cell += along + (turns ? aside : 0);
        level += rise;
        if (cell[0] * (line.length - share) + cell[aside] * share > level) {
            return false;
        }
    }
    return true;
}

/* The model, but for wall faces. */
static bool reaches(const sl_gaze *gaze, int32_t x, int32_t y)
{
    ray line = ray_to(gaze->viewer, x, y);
    return passes_blockers(gaze, line) &&
           (gaze->model != SIGHTLINE_MODEL_TERRAIN || passes_ground(gaze, line, x, y));
}

static bool lights_face(const sl_gaze *gaze, int32_t x, int32_t y)
{
    return !stops(gaze, NULL, x, y) && reaches(gaze, x, y);
}

static bool is_lit_face(const sl_gaze *gaze, int32_t x, int32_t y)
{
    int32_t nearer_x = x - sign(x - gaze->viewer->x);
    int32_t nearer_y = y - sign(y - gaze->viewer->y);
    return sl_is_wall(gaze, x, y) &&
           (lights_face(gaze, nearer_x, y) || lights_face(gaze, x, nearer_y) ||
            lights_face(gaze, nearer_x, nearer_y));
}

bool sl_fov_sees_cell(const sl_fov_params *fov, const sl_viewer *viewer, int32_t x, int32_t y)
{
    int32_t dx = x - viewer->x;
    int32_t dy = y - viewer->y;
    if (dx * dx + dy * dy > viewer->reach) {
        return false;
    }
    if (viewer->cone < SL_FULL_CIRCLE) {
        sl_cone cone = sl_cone_of(viewer);
        if (!sl_cone_has(&cone, dx, dy)) {
            return false;
        }
    }
    sl_gaze gaze = sl_gaze_of(fov, viewer);
    if (gaze.model == SIGHTLINE_MODEL_RANGE) {
        return true;
    }
    if (sl_is_in_other_brush(&gaze, x, y) || sl_is_too_high(&gaze, x, y)) {
        return false;
    }
    return gaze.model == SIGHTLINE_MODEL_OPEN || reaches(&gaze, x, y) || is_lit_face(&gaze, x, y);
}
