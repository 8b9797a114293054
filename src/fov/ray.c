/* Answers for one cell by casting one ray, which ends at the first obstacle. This is the fast path
 * for sl_fov_explain, whose file states the rules. */

#include "fov/sight_rules.h"

/* A ray takes `major_length` unit steps along its longer axis, and `minor_length` along the
 * other. */
typedef struct ray {
    sightline_cell major, minor;
    int32_t major_length, minor_length;
} ray;

static inline ray ray_to(const sl_viewer *viewer, int32_t x, int32_t y)
{
    int32_t dx = x - viewer->x;
    int32_t dy = y - viewer->y;
    sightline_cell horizontal = {sl_sign(dx), 0};
    sightline_cell vertical = {0, sl_sign(dy)};
    return abs(dx) >= abs(dy) ? (ray){horizontal, vertical, abs(dx), abs(dy)}
                              : (ray){vertical, horizontal, abs(dy), abs(dx)};
}

/* Returns whether a cell stops a ray. `walls` is the layer of walls if they are the only blockers
 * and none has a top. Otherwise it is NULL, and all the rules are applied. */
SL_INLINE bool is_blocker(const sl_view_ctx *view, const uint32_t *walls, int32_t x, int32_t y,
                          sl_line_end end)
{
    if (walls) {
        return (walls[sl_bit_word_index(view->layers, x, y)] >> (x & 31) & 1) != 0;
    }
    return sl_is_too_high(view, x, y) || sl_wall_stops_line(view, x, y, end) ||
           sl_actor_stops_line(view, x, y, end);
}

/* Walks the ray as Bresenham's algorithm does, but tests every cell that the segment enters. */
SL_INLINE bool is_clear(const sl_view_ctx *view, const uint32_t *walls, ray line, sl_line_end end)
{
    int32_t x = view->viewer->x;
    int32_t y = view->viewer->y;
    int32_t error = -line.major_length;
    for (int32_t steps_left = line.major_length; steps_left > 0; steps_left--) {
        error += 2 * line.minor_length;
        if (error > 0) {
            /* This step is diagonal. The segment passes through the minor neighbour if `error` is
             * above `minor_length`, through the major neighbour if it is below, and through the
             * corner between them if it is equal. */
            bool minor_blocked = is_blocker(view, walls, x + line.minor.x, y + line.minor.y, end);
            bool major_blocked = is_blocker(view, walls, x + line.major.x, y + line.major.y, end);
            if ((minor_blocked || error < line.minor_length) &&
                (major_blocked || error > line.minor_length)) {
                return false;
            }
            error -= 2 * line.major_length;
            x += line.minor.x;
            y += line.minor.y;
        }
        x += line.major.x;
        y += line.major.y;
        if (steps_left > 1 && is_blocker(view, walls, x, y, end)) {
            return false;
        }
    }
    return true;
}

/* Each call of is_clear is inlined, so the common case gets a loop that only tests bits. */
bool sl_ray_clears_blockers(const sl_view_ctx *view, int32_t x, int32_t y)
{
    ray line = ray_to(view->viewer, x, y);
    uint32_t *const *bits = view->layers->bits;
    if (bits[SL_BITS_LOW_WALL] || bits[SL_BITS_BLOCKED] || view->ceiling < UINT16_MAX) {
        return is_clear(view, NULL, line, sl_line_end_at(view, x, y));
    }
    return bits[SL_BITS_WALL] == NULL ||
           is_clear(view, bits[SL_BITS_WALL], line, (sl_line_end){0, 0});
}

/* The line must stay on or above the interpolated ground, as in Franklin's R3 viewshed
 * algorithm. Heights on the line are multiplied by `major_length`, so that they stay whole. */
bool sl_ray_clears_ground(const sl_view_ctx *view, int32_t x, int32_t y)
{
    const sl_layers *layers = view->layers;
    const uint16_t *heights = layers->values[SL_VALUES_HEIGHT];
    if (heights == NULL || view->model != SIGHTLINE_MODEL_TERRAIN) {
        return true;
    }
    ray line = ray_to(view->viewer, x, y);
    int64_t rise = heights[sl_value_index(layers, x, y)] + view->target_height - view->eye_level;
    int64_t line_height = (int64_t)view->eye_level * line.major_length;
    int32_t major = line.major.y * layers->width + line.major.x;
    int32_t minor = line.minor.y * layers->width + line.minor.x;
    const uint16_t *cell = heights + sl_value_index(layers, view->viewer->x, view->viewer->y);
    /* The line passes fraction / major_length of the way from `cell` to its minor neighbour. */
    int32_t fraction = 0;
    for (int32_t k = 1; k < line.major_length; k++) {
        fraction += line.minor_length;
        bool steps_minor = fraction >= line.major_length;
        fraction -= steps_minor ? line.major_length : 0;
        cell += major + (steps_minor ? minor : 0);
        line_height += rise;
        if (cell[0] * (line.major_length - fraction) + cell[minor] * fraction > line_height) {
            return false;
        }
    }
    return true;
}

/* Applies the rules for a line in the levels or terrain model, except the one for wall faces. */
static bool line_reaches(const sl_view_ctx *view, int32_t x, int32_t y)
{
    return sl_ray_clears_blockers(view, x, y) && sl_ray_clears_ground(view, x, y);
}

static bool is_seen_floor(const sl_view_ctx *view, int32_t x, int32_t y)
{
    return !sl_is_too_high(view, x, y) && !sl_is_wall(view, x, y) && line_reaches(view, x, y);
}

static bool is_lit_face(const sl_view_ctx *view, int32_t x, int32_t y)
{
    int32_t nearer_x = x - sl_sign(x - view->viewer->x);
    int32_t nearer_y = y - sl_sign(y - view->viewer->y);
    return sl_is_wall(view, x, y) &&
           (is_seen_floor(view, nearer_x, y) || is_seen_floor(view, x, nearer_y) ||
            is_seen_floor(view, nearer_x, nearer_y));
}

bool sl_fov_sees_cell(const sl_fov_params *fov, const sl_viewer *viewer, int32_t x, int32_t y)
{
    SL_ASSERT(sl_in_sense_grid(fov, viewer->x, viewer->y) && sl_in_sense_grid(fov, x, y));
    if (!sl_is_in_range(viewer, x, y) || !sl_is_in_cone(fov, viewer, x, y)) {
        return false;
    }
    sl_view_ctx view = sl_view_ctx_of(fov, viewer);
    if (view.model == SIGHTLINE_MODEL_RANGE) {
        return true;
    }
    if (sl_is_in_other_brush(&view, x, y) || sl_is_too_high(&view, x, y)) {
        return false;
    }
    return view.model == SIGHTLINE_MODEL_OPEN || line_reaches(&view, x, y) ||
           is_lit_face(&view, x, y);
}
