/* One footprint, from start to end. */
#ifndef SL_FOV_KERNELS_PIPELINE_H
#define SL_FOV_KERNELS_PIPELINE_H

#include "fov/cone.h"
#include "fov/kernels/viewshed.h"
#include "fov/kernels/shadow_r16.h"
#include "fov/kernels/by_quadrant.h"
#include "fov/kernels/clip.h"
#include "terrain/map.h"

/* Faster ways for the commonest cases, which an instruction set may leave NULL. */
typedef struct sl_shortcuts {
    /* Does what sl_look_near does, for reaches up to SL_CLOSE_REACH. */
    void (*close)(const sl_near_shadows *tables, sl_plane opaque, int32_t reach, uint32_t *words);
    /* Likewise past SL_NEAR_REACH and up to SL_FAR_REACH, but only on the grid. */
    void (*far)(const sl_shadows *tables, sl_plane opaque, const sl_window *window,
                uint32_t *words);
    /* Does what sl_survey_ground does, or returns false. */
    bool (*hills)(const sl_relief *relief, sl_tour tour);
} sl_shortcuts;

/* The file that includes this one defines it. */
SL_INLINE sl_shortcuts sl_own_shortcuts(void);

SL_INLINE void sl_write_near_lines(const sl_near_shadows *tables, sl_plane opaque, int32_t reach,
                                   uint32_t *words)
{
    if (sl_own_shortcuts().close && reach <= SL_CLOSE_REACH) {
        sl_own_shortcuts().close(tables, opaque, reach, words);
    } else {
        sl_look_near(tables, opaque, reach, words);
    }
}

/* One copy for all but the commonest case. */
SL_NOINLINE static void sl_call_near_lines(const sl_near_shadows *tables, sl_plane opaque,
                                           int32_t reach, uint32_t *words)
{
    sl_write_near_lines(tables, opaque, reach, words);
}

/* The disc of radius SL_NEAR_SIDE is the greatest near one, and one more cell on each axis. */
static inline void sl_write_tipped_lines(const sl_near_shadows *tables, sl_plane opaque,
                                         uint32_t *words)
{
    enum { RADIUS = SL_NEAR_SIDE, SIDE = 2 * RADIUS + 1, LAST = RADIUS - 1 };
    sl_call_near_lines(tables, opaque, SL_NEAR_REACH, words + 1);
    uint32_t across = words[RADIUS] & ~sl_plane_row(opaque, -LAST, 0);
    uint32_t north = words[1] & ~sl_plane_row(opaque, -LAST, -LAST) & 1U << LAST;
    uint32_t south = words[SIDE - 2] & ~sl_plane_row(opaque, -LAST, LAST) & 1U << LAST;
    for (size_t row = 1; row < SIDE; row += SL_LANES) {
        sl_lanes_store(words + row, sl_lanes_load(words + row) << 1);
        sl_lanes_store(words + SIDE + row, (sl_words){0});
    }
    words[0] = north << 1;
    words[RADIUS] |= across & 1;
    words[SIDE - 1] = south << 1;
    words[SIDE] = 0;
    words[SIDE + RADIUS] = across >> 2 * LAST & 1;
}

SL_INLINE bool sl_is_inland(const sl_window *window)
{
    return window->west + window->east + window->north + window->south == 4 * window->radius;
}

/* For a window of one strip. */
static inline void sl_take_out_off_grid(const sl_window *window, uint32_t *words)
{
    uint32_t columns = sl_columns(-window->radius, -window->west, window->east);
    for (int32_t row = 0; row < window->side; row += SL_LANES) {
        sl_ints dy = sl_lanes_counting(row - window->radius);
        sl_words rows = (sl_words)((dy >= -window->north) & (dy <= window->south));
        sl_lanes_store(words + row, sl_lanes_load(words + row) & rows & columns);
    }
}

SL_NOINLINE static sl_sunk sl_find_sunk(const sl_gaze *gaze, const sl_window *window,
                                        const sl_terrain *terrain, void *scratch)
{
    sl_relief relief = sl_relief_of(gaze, window, scratch);
    if (relief.extent == 0) {
        return relief.sunk;
    }
    sl_shortcuts shortcuts = sl_own_shortcuts();
    size_t tour = sl_tour_number(relief.extent, relief.reach);
    if (!(shortcuts.hills && relief.extent <= terrain->toured &&
          shortcuts.hills(&relief, terrain->map->tours[tour]))) {
        sl_survey_ground(&relief);
    }
    return relief.sunk;
}

/* The ground costs far more than the walls, so in a large window it is surveyed only as far as they
 * let the viewer see. */
static inline void sl_write_among_walls_and_hills(const sl_gaze *gaze, sl_window window,
                                                  const sl_terrain *terrain, sl_plane opaque,
                                                  void *scratch, uint32_t *words)
{
    enum { LARGE_RADIUS = 60 };
    if (window.radius >= LARGE_RADIUS) {
        sl_look_by_quadrants(NULL, &window, opaque, NULL, scratch, words);
        window = sl_window_narrowed(window, words);
    }
    sl_sunk sunk = sl_find_sunk(gaze, &window, terrain, scratch);
    sl_look_by_quadrants(terrain->shadows.far, &window, opaque, &sunk, scratch, words);
}

/* Blockers that are too high get a lit face here like any other; they are taken out after. */
SL_INLINE void sl_write_lines(const sl_gaze *gaze, const sl_window *window,
                              const sl_terrain *terrain, sl_plane high, void *scratch,
                              uint32_t *words)
{
    sl_shortcuts shortcuts = sl_own_shortcuts();
    sl_shadows tables = terrain->shadows;
    sl_plane opaque = sl_find_opaque(gaze, window, high, scratch);
    if (gaze->model == SIGHTLINE_MODEL_TERRAIN && gaze->layers->values[SL_VALUES_HEIGHT]) {
        if (opaque.middle) {
            sl_write_among_walls_and_hills(gaze, *window, terrain, opaque, scratch, words);
        } else {
            sl_look_over_ground(window, sl_find_sunk(gaze, window, terrain, scratch), scratch,
                                words);
        }
    } else if (opaque.middle == NULL) {
        sl_write_disc(*window, NULL, words);
    } else if (tables.near && window->reach <= SL_NEAR_REACH) {
        sl_call_near_lines(tables.near, opaque, window->reach, words);
        if (!sl_is_inland(window)) {
            sl_take_out_off_grid(window, words);
        }
    } else if (tables.near && window->reach == SL_NEAR_REACH + 1 && sl_is_inland(window)) {
        sl_write_tipped_lines(tables.near, opaque, words);
    } else if (shortcuts.far && tables.bands && window->reach <= SL_FAR_REACH) {
        shortcuts.far(&terrain->shadows, opaque, window, words);
    } else {
        sl_look_by_quadrants(tables.far, window, opaque, NULL, scratch, words);
    }
}

SL_NOINLINE static void sl_write_by_all_rules(const sl_fov_params *fov, const sl_viewer *viewer,
                                              void *scratch, uint32_t *words)
{
    sl_window window = sl_window_of(fov, viewer);
    sl_gaze gaze = sl_gaze_of(fov, viewer);
    sl_plane high = {0};
    if (gaze.ceiling < UINT16_MAX) {
        high = sl_find_too_high(&gaze, &window, scratch);
    }
    if (gaze.model == SIGHTLINE_MODEL_RANGE || gaze.model == SIGHTLINE_MODEL_OPEN) {
        sl_write_disc(window, NULL, words);
    } else {
        sl_write_lines(&gaze, &window, fov->terrain, high, scratch, words);
    }
    if (high.middle) {
        sl_take_out(&window, high, words);
    }
    if (gaze.model != SIGHTLINE_MODEL_RANGE && gaze.layers->bits[SL_BITS_BRUSH]) {
        sl_take_out_brush(&gaze, &window, words);
    }
    if (viewer->cone < SL_FULL_CIRCLE) {
        sl_cone_cut(viewer, &window, words);
    }
}

/* Whether the window is near and on the grid, and only plain walls and high ground count. */
SL_INLINE bool sl_is_plain(const sl_fov_params *fov, const sl_viewer *viewer)
{
    const sl_layers *layers = &fov->terrain->layers;
    uintptr_t others = (uintptr_t)layers->bits[SL_BITS_LOW_WALL] |
                       (uintptr_t)layers->bits[SL_BITS_BLOCKED] |
                       (uintptr_t)layers->bits[SL_BITS_BRUSH];
    const sl_near_shadows *tables = fov->terrain->shadows.near;
    if (viewer->reach > SL_NEAR_REACH || others || !tables) {
        return false;
    }
    int32_t radius = tables->radii[viewer->reach];
    bool inland = viewer->x >= radius && viewer->x + radius < layers->width &&
                  viewer->y >= radius && viewer->y + radius < layers->height;
    return fov->model == SIGHTLINE_MODEL_LEVELS && fov->coarseness == 0 && !viewer->flying &&
           viewer->cone >= SL_FULL_CIRCLE && inland;
}

/* What all the rules come to for a plain window on a grid with heights. */
SL_NOINLINE static void sl_write_among_levels(const sl_fov_params *fov, const sl_viewer *viewer,
                                              void *scratch, uint32_t *words)
{
    const sl_layers *layers = &fov->terrain->layers;
    const sl_near_shadows *tables = fov->terrain->shadows.near;
    int32_t radius = tables->radii[viewer->reach];
    int32_t side = 2 * radius + 1;
    const uint16_t *own =
        layers->values[SL_VALUES_HEIGHT] + sl_value_index(layers, viewer->x, viewer->y);
    /* Both start at the footprint's first row, with room around them for the kernel's loads. */
    uint32_t *high = (uint32_t *)scratch + SL_NEAR_SIDE;
    uint32_t *opaque = high + (size_t)3 * SL_NEAR_SIDE;
    int32_t ceiling = *own + fov->tolerance;
    if (ceiling < UINT16_MAX) {
        sl_rows_above(own - (ptrdiff_t)radius * layers->width - radius, (size_t)layers->width,
                      (size_t)side, (uint16_t)ceiling, high);
    } else {
        memset(high, 0, (size_t)side * sizeof *high);
    }
    sl_plane walls = sl_plane_of(layers, SL_BITS_WALL, viewer);
    for (int32_t row = 0; row < side; row += SL_LANES) {
        sl_words cells = sl_lanes_load(high + row) | sl_rows_or_none(walls, -radius, row - radius);
        sl_lanes_store(opaque + row, cells << (SL_NEAR_SIDE - 1 - radius));
    }
    sl_call_near_lines(tables, (sl_plane){opaque + radius, 0, SL_NEAR_SIDE - 1}, viewer->reach,
                       words);
    for (int32_t row = 0; row < side; row += SL_LANES) {
        sl_lanes_store(words + row, sl_lanes_load(words + row) & ~sl_lanes_load(high + row));
    }
}

SL_INLINE void sl_write_footprint(const sl_fov_params *fov, const sl_viewer *viewer, void *scratch,
                                  uint32_t *words)
{
    const sl_terrain *terrain = fov->terrain;
    bool plain = sl_is_plain(fov, viewer);
    if (plain && terrain->layers.values[SL_VALUES_HEIGHT]) {
        sl_write_among_levels(fov, viewer, scratch, words);
    } else if (plain && terrain->layers.bits[SL_BITS_WALL]) {
        sl_write_near_lines(terrain->shadows.near,
                            sl_plane_of(&terrain->layers, SL_BITS_WALL, viewer), viewer->reach,
                            words);
    } else {
        sl_write_by_all_rules(fov, viewer, scratch, words);
    }
}

#endif
