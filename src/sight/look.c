#include "sight/look.h"

#include "base/bits.h"
#include "sight/coarse.h"
#include "sight/terrain_state.h"

#include <string.h>

sightline_status sl_look_prepare(const sl_optics *optics, int32_t radius)
{
    (void)radius;
    if (optics->model == SIGHTLINE_MODEL_RANGE) {
        return SIGHTLINE_OK;
    }
    return sl_terrain_coarsen(optics->terrain, optics->coarseness);
}

size_t sl_look_scratch_size(const sl_optics *optics, int32_t radius)
{
    (void)optics;
    (void)radius;
    return SL_CACHE_LINE;
}

void sl_look(const sl_optics *optics, const sl_viewer *viewer, void *scratch, uint32_t *words)
{
    (void)scratch;
    int32_t radius = sl_reach_radius(viewer->reach);
    uint32_t side = 2 * (uint32_t)radius + 1;
    int32_t width = sl_coarse_side(optics->terrain->layers.width, optics->coarseness);
    int32_t height = sl_coarse_side(optics->terrain->layers.height, optics->coarseness);
    int32_t left = viewer->x - radius;
    int32_t top = viewer->y - radius;
    memset(words, 0, sl_footprint_words(side) * sizeof *words);
    for (int32_t y = sl_max_i32(top, 0); y <= viewer->y + radius && y < height; y++) {
        for (int32_t x = sl_max_i32(left, 0); x <= viewer->x + radius && x < width; x++) {
            if (sl_look_at(optics, viewer, x, y)) {
                words[(uint32_t)(x - left) / 32 * side + (uint32_t)(y - top)] |=
                    sl_column_bit(x - left);
            }
        }
    }
}

bool sl_look_at(const sl_optics *optics, const sl_viewer *viewer, int32_t x, int32_t y)
{
    return sl_look_explain(optics, viewer, x, y).obstacle == SIGHTLINE_OBSTACLE_NONE;
}
