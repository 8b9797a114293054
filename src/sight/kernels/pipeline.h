/* One footprint, from start to end. */
#ifndef SL_SIGHT_KERNELS_PIPELINE_H
#define SL_SIGHT_KERNELS_PIPELINE_H

#include "sight/cone.h"
#include "sight/kernels/ground.h"
#include "sight/kernels/quadrants.h"
#include "sight/kernels/trim.h"
#include "sight/map.h"

/* Faster ways for the commonest cases, which an instruction set may leave NULL. */
typedef struct sl_shortcuts {
    /* For reaches up to SL_NEAR_REACH: writes the cells in range, on the grid or off it, to which
     * the line is clear, and the lit faces. */
    void (*near)(const sl_near_shadows *tables, sl_plane opaque, int32_t reach, uint32_t *words);
    /* For greater ones up to SL_FAR_REACH: the same, but only on the grid. */
    void (*far)(const sl_shadows *tables, sl_plane opaque, const sl_window *window,
                uint32_t *words);
    /* Does what sl_survey_ground does, or returns false. */
    bool (*hills)(const sl_relief *relief, sl_tour tour);
} sl_shortcuts;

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

__attribute__((noinline)) static sl_sunk sl_find_sunk(const sl_gaze *gaze, const sl_window *window,
                                                      const sl_terrain *terrain,
                                                      sl_shortcuts shortcuts, void *scratch)
{
    sl_relief relief = sl_relief_of(gaze, window, scratch);
    if (relief.extent == 0) {
        return relief.sunk;
    }
    size_t tour = sl_tour_number(relief.extent, relief.reach);
    if (!(shortcuts.hills && relief.extent <= terrain->toured &&
          shortcuts.hills(&relief, terrain->map->tours[tour]))) {
        sl_survey_ground(&relief);
    }
    return relief.sunk;
}

/* Blockers that are too high get a lit face here like any other; they are taken out after. */
SL_INLINE void sl_write_lines(const sl_gaze *gaze, const sl_window *window,
                              const sl_terrain *terrain, sl_shortcuts shortcuts, sl_plane high,
                              void *scratch, uint32_t *words)
{
    sl_shadows tables = terrain->shadows;
    sl_plane opaque = sl_find_opaque(gaze, window, high, scratch);
    if (gaze->model == SIGHTLINE_MODEL_TERRAIN && gaze->layers->values[SL_VALUES_HEIGHT]) {
        sl_sunk sunk = sl_find_sunk(gaze, window, terrain, shortcuts, scratch);
        sl_plane seen = opaque.middle
                            ? sl_look_by_quadrants(tables.far, window, opaque, &sunk, scratch)
                            : sl_look_over_ground(window, sunk, scratch);
        sl_write_disc(*window, &seen, words);
    } else if (opaque.middle == NULL) {
        sl_write_disc(*window, NULL, words);
    } else if (shortcuts.near && tables.near && window->reach <= SL_NEAR_REACH) {
        shortcuts.near(tables.near, opaque, window->reach, words);
        if (window->west + window->east + window->north + window->south < 4 * window->radius) {
            sl_take_out_off_grid(window, words);
        }
    } else if (shortcuts.far && tables.bands && window->reach <= SL_FAR_REACH) {
        shortcuts.far(&terrain->shadows, opaque, window, words);
    } else {
        sl_plane seen = sl_look_by_quadrants(tables.far, window, opaque, NULL, scratch);
        sl_write_disc(*window, &seen, words);
    }
}

SL_INLINE void sl_write_footprint(const sl_optics *optics, const sl_viewer *viewer,
                                  sl_shortcuts shortcuts, void *scratch, uint32_t *words)
{
    sl_window window = sl_window_of(optics, viewer);
    sl_gaze gaze = sl_gaze_of(optics, viewer);
    sl_plane high = {0};
    if (gaze.ceiling < UINT16_MAX) {
        high = sl_find_too_high(&gaze, &window, scratch);
    }
    if (gaze.model == SIGHTLINE_MODEL_RANGE || gaze.model == SIGHTLINE_MODEL_OPEN) {
        sl_write_disc(window, NULL, words);
    } else {
        sl_write_lines(&gaze, &window, optics->terrain, shortcuts, high, scratch, words);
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

#endif
