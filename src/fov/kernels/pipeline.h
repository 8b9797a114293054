/* Computes one footprint, and chooses a kernel for each step. The steps are:
 *
 *   1. In the terrain model, find the cells that the ground hides (viewshed*.h).
 *   2. Find the cells that are too high, and the blockers (find_blockers.h).
 *   3. Cast the blockers' shadows (shadow_*.h).
 *   4. Add the lit wall faces, which each shadow kernel or by_quadrant.h does.
 *   5. In the terrain model, add the cells whose lines rise over low walls (low_walls.h).
 *   6. Clip to the disc and the grid, and remove high ground and brush (clip.h).
 *   7. Clip to the cone (cone.h).
 *
 * A step is skipped if its layer does not exist. The kernels may read any value for a cell outside
 * the grid, because a line between two cells of the grid never leaves it. */
#ifndef SL_FOV_KERNELS_PIPELINE_H
#define SL_FOV_KERNELS_PIPELINE_H

#include <string.h>

#include "fov/cone.h"
#include "fov/kernels/by_quadrant.h"
#include "fov/kernels/clip.h"
#include "fov/kernels/shadow_r16.h"
#include "fov/kernels/viewshed.h"
#include "fov/low_walls.h"

/* An instruction set may have faster kernels for common cases. Each pointer may be NULL. */
typedef struct sl_extra_kernels {
    /* This replaces sl_shadowcast_r16 for reaches up to SL_R7_REACH. */
    void (*r7)(const sl_r16_tables *tables, sl_plane opaque, int32_t reach, uint32_t *words);
    /* This replaces sl_shadowcast_quadrants for reaches above SL_R16_REACH and up to
     * SL_R32_REACH. */
    void (*r32)(const sl_fov_tables *tables, sl_plane opaque, const sl_window *window,
                uint32_t *words);
    /* This replaces sl_viewshed_f32, unless it returns false. */
    bool (*viewshed)(const sl_folded_heights *folded, const sl_ray_table *table);
} sl_extra_kernels;

/* The file that includes this header defines this function, so the pointers are constants. */
SL_INLINE sl_extra_kernels sl_get_extra_kernels(void);

/* Writes the footprint for a reach up to SL_R16_REACH. The result is not clipped to the grid. */
SL_INLINE void sl_shadowcast_small(const sl_r16_tables *tables, sl_plane opaque, int32_t reach,
                                   uint32_t *words)
{
    if (sl_get_extra_kernels().r7 && reach <= SL_R7_REACH) {
        sl_get_extra_kernels().r7(tables, opaque, reach, words);
    } else {
        sl_shadowcast_r16(tables, opaque, reach, words);
    }
}

/* The inlined kernel is large, so all callers but the most common one share this copy. */
SL_NOINLINE static void sl_shadowcast_small_noinline(const sl_r16_tables *tables, sl_plane opaque,
                                                     int32_t reach, uint32_t *words)
{
    sl_shadowcast_small(tables, opaque, reach, words);
}

/* Writes the footprint for a radius of exactly 16, in a window that lies inside the grid. That disc
 * is the largest r16 disc plus one cell at the end of each axis. Such a cell is seen if the cell
 * before it is seen and is no blocker. */
static inline void sl_shadowcast_radius16(const sl_r16_tables *tables, sl_plane opaque,
                                          uint32_t *words)
{
    enum { RADIUS = SL_R16_SIDE, SIDE = 2 * RADIUS + 1, LAST = RADIUS - 1 };
    sl_shadowcast_small_noinline(tables, opaque, SL_R16_REACH, words + 1);
    uint32_t middle_row = words[RADIUS] & ~sl_plane_row(opaque, -LAST, 0);
    uint32_t north = words[1] & ~sl_plane_row(opaque, -LAST, -LAST) & 1U << LAST;
    uint32_t south = words[SIDE - 2] & ~sl_plane_row(opaque, -LAST, LAST) & 1U << LAST;
    /* The r16 footprint moves one column east, and the second strip starts empty. */
    for (size_t row = 1; row < SIDE; row += SL_VEC_LENGTH) {
        sl_vec_store(words + row, sl_vec_load(words + row) << 1);
        sl_vec_store(words + SIDE + row, (sl_vec_u32){0});
    }
    words[0] = north << 1;
    words[RADIUS] |= middle_row & 1;
    words[SIDE - 1] = south << 1;
    words[SIDE] = 0;
    words[SIDE + RADIUS] = middle_row >> 2 * LAST & 1;
}

SL_INLINE bool sl_is_inside_grid(const sl_window *window)
{
    return window->west + window->east + window->north + window->south == 4 * window->radius;
}

/* Clears the cells outside the grid from a footprint that is only one strip wide. */
static inline void sl_clip_strip_to_grid(const sl_window *window, uint32_t *words)
{
    SL_ASSERT(window->side <= 32);
    uint32_t columns = sl_column_mask(-window->radius, -window->west, window->east);
    for (int32_t row = 0; row < window->side; row += SL_VEC_LENGTH) {
        sl_vec_i32 dy = sl_vec_iota(row - window->radius);
        sl_vec_u32 rows = (sl_vec_u32)((dy >= -window->north) & (dy <= window->south));
        sl_vec_store(words + row, sl_vec_load(words + row) & rows & columns);
    }
}

/* Returns the cells that the ground hides. The result lies in the scratch. */
SL_NOINLINE static sl_occluded sl_compute_viewshed(const sl_view_ctx *view, const sl_window *window,
                                                   const sl_fov_tables *tables, void *scratch)
{
    sl_folded_heights folded = sl_fold_heights(view, window, scratch);
    if (folded.extent == 0) {
        return folded.occluded;
    }
    sl_extra_kernels extra = sl_get_extra_kernels();
    size_t index = sl_ray_table_index(folded.extent, folded.reach);
    bool done = extra.viewshed && index < tables->ray_table_count &&
                extra.viewshed(&folded, tables->ray_tables[index]);
    if (!done) {
        sl_viewshed_f32(&folded);
    }
    return folded.occluded;
}

/* Returns the part of the window that the walls without a top leave in sight. Only those stop every
 * line. The part has a margin of one cell, for the lit faces of low walls and blocking actors. */
static inline sl_window sl_window_within_walls(const sl_view_ctx *view, const sl_window *window,
                                               void *scratch, uint32_t *words)
{
    sl_layers without_actors = *view->layers;
    without_actors.bits[SL_BITS_BLOCKED] = NULL;
    sl_view_ctx from_above = *view;
    from_above.layers = &without_actors;
    from_above.eye_level = INT32_MAX;
    sl_plane walls = sl_find_opaque(&from_above, window, (sl_plane){0}, (sl_occluded){0}, scratch);
    sl_shadowcast_quadrants(NULL, window, walls, NULL, scratch, words);
    sl_window part = sl_shrink_window(*window, words);
    part.west = sl_min_i32(part.west + 1, window->west);
    part.east = sl_min_i32(part.east + 1, window->east);
    part.north = sl_min_i32(part.north + 1, window->north);
    part.south = sl_min_i32(part.south + 1, window->south);
    return part;
}

/* Does steps 1 to 5 in the terrain model, on a grid with heights. The viewshed comes first, because
 * it decides which blocking actors cast shadows. It costs far more than the shadows do, so in a
 * large window it covers only what the walls leave in sight. */
static inline void sl_write_lines_over_hills(const sl_view_ctx *view, sl_window window,
                                             const sl_fov_tables *tables, void *scratch,
                                             uint32_t *words)
{
    enum { LARGE_RADIUS = 60 };
    if (window.radius >= LARGE_RADIUS && view->layers->bits[SL_BITS_WALL]) {
        window = sl_window_within_walls(view, &window, scratch, words);
    }
    sl_occluded occluded = sl_compute_viewshed(view, &window, tables, scratch);
    sl_plane opaque = sl_find_opaque(view, &window, (sl_plane){0}, occluded, scratch);
    if (opaque.origin == NULL) {
        sl_write_unoccluded(&window, occluded, scratch, words);
        return;
    }
    sl_shadowcast_quadrants(tables->r32_masks, &window, opaque, &occluded, scratch, words);
    if (sl_lines_rise_over_walls(view)) {
        sl_add_cells_over_low_walls(view, &window, opaque, occluded, words);
    }
}

/* Does steps 1 to 5, and clips to the disc and the grid. A blocker that is too high gets a lit face
 * here as a wall does, and the caller removes it. */
SL_INLINE void sl_write_lines_of_sight(const sl_view_ctx *view, const sl_window *window,
                                       const sl_fov_tables *tables, sl_plane too_high,
                                       void *scratch, uint32_t *words)
{
    sl_extra_kernels extra = sl_get_extra_kernels();
    if (view->model == SIGHTLINE_MODEL_TERRAIN && view->layers->values[SL_VALUES_HEIGHT]) {
        sl_write_lines_over_hills(view, *window, tables, scratch, words);
        return;
    }
    sl_plane opaque = sl_find_opaque(view, window, too_high, (sl_occluded){0}, scratch);
    if (opaque.origin == NULL) {
        sl_write_disc(*window, NULL, words);
    } else if (tables->r16 && window->reach <= SL_R16_REACH) {
        sl_shadowcast_small_noinline(tables->r16, opaque, window->reach, words);
        if (!sl_is_inside_grid(window)) {
            sl_clip_strip_to_grid(window, words);
        }
    } else if (tables->r16 && window->reach == SL_R16_REACH + 1 && sl_is_inside_grid(window)) {
        sl_shadowcast_radius16(tables->r16, opaque, words);
    } else if (extra.r32 && tables->r32_nibbles && window->reach <= SL_R32_REACH) {
        extra.r32(tables, opaque, window, words);
    } else {
        sl_shadowcast_quadrants(tables->r32_masks, window, opaque, NULL, scratch, words);
    }
    if (sl_lines_rise_over_walls(view)) {
        sl_add_cells_over_low_walls(view, window, opaque, (sl_occluded){0}, words);
    }
}

SL_NOINLINE static void sl_write_by_all_steps(const sl_fov_params *fov, const sl_viewer *viewer,
                                              void *scratch, uint32_t *words)
{
    sl_window window = sl_window_of(fov, viewer);
    sl_view_ctx view = sl_view_ctx_of(fov, viewer);
    sl_plane too_high = {0};
    if (view.ceiling < UINT16_MAX) {
        too_high = sl_find_too_high(&view, &window, scratch);
    }
    if (view.model == SIGHTLINE_MODEL_RANGE || view.model == SIGHTLINE_MODEL_OPEN) {
        sl_write_disc(window, NULL, words);
    } else {
        sl_write_lines_of_sight(&view, &window, &fov->terrain->tables, too_high, scratch, words);
    }
    if (too_high.origin) {
        sl_clear_cells(&window, too_high, words);
    }
    if (view.model != SIGHTLINE_MODEL_RANGE && view.layers->bits[SL_BITS_BRUSH]) {
        sl_clear_other_brush(&view, &window, words);
    }
    if (viewer->cone < SL_FULL_CIRCLE) {
        sl_clip_to_cone(fov, viewer, &window, words);
    }
}

/* Returns whether the window is one strip wide and inside the grid, and only full walls and high
 * ground can hide a cell. Skipping the other tests saves a tenth of a frame at small radii. */
SL_INLINE bool sl_is_simple_r16(const sl_fov_params *fov, const sl_viewer *viewer)
{
    const sl_layers *layers = &fov->terrain->layers;
    uintptr_t other_layers = (uintptr_t)layers->bits[SL_BITS_LOW_WALL] |
                             (uintptr_t)layers->bits[SL_BITS_BLOCKED] |
                             (uintptr_t)layers->bits[SL_BITS_BRUSH];
    const sl_r16_tables *tables = fov->terrain->tables.r16;
    if (viewer->reach > SL_R16_REACH || other_layers || !tables) {
        return false;
    }
    int32_t radius = tables->radii[viewer->reach];
    bool inside_grid = viewer->x >= radius && viewer->x + radius < layers->width &&
                       viewer->y >= radius && viewer->y + radius < layers->height;
    return fov->model == SIGHTLINE_MODEL_LEVELS && fov->coarseness == 0 && !viewer->flying &&
           viewer->cone >= SL_FULL_CIRCLE && inside_grid;
}

/* Writes the footprint of a viewer that passes sl_is_simple_r16, on a grid with heights. */
SL_NOINLINE static void sl_write_simple_with_heights(const sl_fov_params *fov,
                                                     const sl_viewer *viewer, void *scratch,
                                                     uint32_t *words)
{
    const sl_layers *layers = &fov->terrain->layers;
    const sl_r16_tables *tables = fov->terrain->tables.r16;
    int32_t radius = tables->radii[viewer->reach];
    int32_t side = 2 * radius + 1;
    const uint16_t *ground =
        layers->values[SL_VALUES_HEIGHT] + sl_value_index(layers, viewer->x, viewer->y);
    /* Both arrays start at the footprint's first row, with spare rows for the kernel's loads. */
    uint32_t *too_high = (uint32_t *)scratch + SL_R16_SIDE;
    uint32_t *opaque = too_high + (size_t)3 * SL_R16_SIDE;
    int32_t ceiling = *ground + fov->tolerance;
    if (ceiling < UINT16_MAX) {
        sl_rows_above(ground - (ptrdiff_t)radius * layers->width - radius, (size_t)layers->width,
                      (size_t)side, (uint16_t)ceiling, too_high);
    } else {
        memset(too_high, 0, (size_t)side * sizeof *too_high);
    }
    sl_plane walls = sl_plane_of(layers, SL_BITS_WALL, viewer);
    for (int32_t row = 0; row < side; row += SL_VEC_LENGTH) {
        sl_vec_u32 blockers =
            sl_vec_load(too_high + row) | sl_plane_rows_or_zero(walls, -radius, row - radius);
        sl_vec_store(opaque + row, blockers << (SL_R16_SIDE - 1 - radius));
    }
    sl_shadowcast_small_noinline(tables, (sl_plane){opaque + radius, 0, SL_R16_SIDE - 1},
                                 viewer->reach, words);
    for (int32_t row = 0; row < side; row += SL_VEC_LENGTH) {
        sl_vec_store(words + row, sl_vec_load(words + row) & ~sl_vec_load(too_high + row));
    }
}

SL_INLINE void sl_write_footprint(const sl_fov_params *fov, const sl_viewer *viewer, void *scratch,
                                  uint32_t *words)
{
    const sl_terrain *terrain = fov->terrain;
    bool simple = sl_is_simple_r16(fov, viewer);
    if (simple && terrain->layers.values[SL_VALUES_HEIGHT]) {
        sl_write_simple_with_heights(fov, viewer, scratch, words);
    } else if (simple && terrain->layers.bits[SL_BITS_WALL]) {
        sl_plane walls = sl_plane_of(&terrain->layers, SL_BITS_WALL, viewer);
        sl_shadowcast_small(terrain->tables.r16, walls, viewer->reach, words);
    } else {
        sl_write_by_all_steps(fov, viewer, scratch, words);
    }
}

#endif
