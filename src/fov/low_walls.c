/* Casts a ray to each hidden cell that is higher than the lowest wall in the viewer's way. */
#include "fov/low_walls.h"

typedef struct low_wall_ctx {
    const sl_view_ctx *view;
    const sl_window *window;
    sl_plane opaque;
    sl_occluded occluded;
    uint32_t *words;
} low_wall_ctx;

/* Returns those of the 32 cells from (left, dy) that are in range and in the window. */
static uint32_t cells_in_range(const sl_window *window, int32_t left, int32_t dy)
{
    int32_t half_width = sl_reach_radius(window->reach - dy * dy);
    return sl_column_mask(left, -sl_min_i32(half_width, window->west),
                          sl_min_i32(half_width, window->east));
}

/* Returns the height that a line must exceed to pass over one of the viewer's blockers, or
 * INT32_MAX if it has no limit. An actor in a wall's cell could only raise that, and is left out.
 */
static int32_t level_of_blocker(const sl_view_ctx *view, int32_t x, int32_t y)
{
    int32_t top = sl_is_opaque_wall(view, x, y)
                      ? sl_value_at(view->layers, SL_VALUES_WALL_TOP, x, y)
                      : sl_top_of_others(view, x, y);
    return top == 0 ? INT32_MAX : sl_value_at(view->layers, SL_VALUES_HEIGHT, x, y) + top;
}

/* Returns the lowest level_of_blocker in the window. */
static int32_t lowest_top(const low_wall_ctx *ctx)
{
    const sl_view_ctx *view = ctx->view;
    const sl_viewer *viewer = view->viewer;
    const sl_window *window = ctx->window;
    sl_plane low_walls = sl_plane_of(view->layers, SL_BITS_LOW_WALL, viewer);
    sl_plane actors = sl_has_low_blockers(view) ? sl_plane_of(view->layers, SL_BITS_BLOCKED, viewer)
                                                : (sl_plane){0};
    int32_t lowest = INT32_MAX;
    for (int32_t left = sl_window_first_strip(window); left <= window->east; left += 32) {
        uint32_t columns = sl_column_mask(left, -window->west, window->east);
        for (int32_t dy = -window->north; dy <= window->south; dy++) {
            uint32_t low =
                (sl_plane_row(low_walls, left, dy) | sl_plane_row(actors, left, dy)) & columns;
            uint32_t rest = low != 0 ? low & sl_plane_row(ctx->opaque, left, dy) : 0;
            for (; rest != 0; rest &= rest - 1) {
                int32_t x = viewer->x + left + (int32_t)sl_lowest_bit(rest);
                lowest = sl_min_i32(lowest, level_of_blocker(view, x, viewer->y + dy));
            }
        }
    }
    return lowest;
}

static void add_cell(const low_wall_ctx *ctx, int32_t dx, int32_t dy)
{
    ctx->words[sl_window_word(ctx->window, dx, dy)] |= sl_column_bit(dx + ctx->window->radius);
}

static bool is_wall_in_range(const low_wall_ctx *ctx, int32_t dx, int32_t dy)
{
    const sl_window *window = ctx->window;
    return dx >= -window->west && dx <= window->east && dy >= -window->north &&
           dy <= window->south && dx * dx + dy * dy <= window->reach &&
           (sl_plane_row(ctx->opaque, dx, dy) & 1) != 0;
}

/* A seen cell that is no wall lights the walls among its neighbours away from the viewer. */
static void light_faces(const low_wall_ctx *ctx, int32_t dx, int32_t dy)
{
    for (int32_t y = dy - (dy <= 0); y <= dy + (dy >= 0); y++) {
        for (int32_t x = dx - (dx <= 0); x <= dx + (dx >= 0); x++) {
            if (is_wall_in_range(ctx, x, y)) {
                add_cell(ctx, x, y);
            }
        }
    }
}

/* A line that passes over a wall rises, so it ends above `wall_level`. */
static void add_if_seen(const low_wall_ctx *ctx, int32_t wall_level, int32_t dx, int32_t dy)
{
    int32_t x = ctx->view->viewer->x + dx;
    int32_t y = ctx->view->viewer->y + dy;
    if (sl_line_end_at(ctx->view, x, y).level > wall_level &&
        !sl_is_occluded(ctx->occluded, dx, dy) && sl_ray_clears_blockers(ctx->view, x, y)) {
        add_cell(ctx, dx, dy);
        if (!is_wall_in_range(ctx, dx, dy)) {
            light_faces(ctx, dx, dy);
        }
    }
}

void sl_add_cells_over_low_walls(const sl_view_ctx *view, const sl_window *window, sl_plane opaque,
                                 sl_occluded occluded, uint32_t *words)
{
    SL_ASSERT(sl_lines_rise_over_walls(view));
    low_wall_ctx ctx = {view, window, opaque, occluded, words};
    int32_t wall_level = lowest_top(&ctx);
    bool has_heights = view->layers->values[SL_VALUES_HEIGHT] != NULL;
    if (wall_level >= (has_heights ? UINT16_MAX : 0) + view->target_height) {
        return;
    }
    for (int32_t left = sl_window_first_strip(window); left <= window->east; left += 32) {
        for (int32_t dy = -window->north; dy <= window->south; dy++) {
            uint32_t hidden =
                cells_in_range(window, left, dy) & ~words[sl_window_word(window, left, dy)];
            for (; hidden != 0; hidden &= hidden - 1) {
                add_if_seen(&ctx, wall_level, left + (int32_t)sl_lowest_bit(hidden), dy);
            }
        }
    }
}
