/* Computes the cells of a coarse grid from the fine grid. */
#include "terrain/coarse.h"

#include "base/bitset.h"

sightline_status sl_coarse_reserve(sl_layers *coarse, const sl_layers *fine, uint32_t coarseness,
                                   sl_memory *memory)
{
    coarse->width = sl_coarse_side(fine->width, coarseness);
    coarse->height = sl_coarse_side(fine->height, coarseness);
    if (fine->bits[SL_BITS_WALL]) {
        SL_TRY(sl_layers_make_bits_writable(coarse, NULL, SL_BITS_WALL, memory));
    }
    if (fine->values[SL_VALUES_HEIGHT]) {
        SL_TRY(sl_layers_make_values_writable(coarse, NULL, SL_VALUES_HEIGHT, memory));
    }
    return SIGHTLINE_OK;
}

static bool all_walls_without_top(const sl_layers *fine, sightline_rect area)
{
    for (int32_t y = area.y0; y <= area.y1; y++) {
        for (int32_t x = area.x0; x <= area.x1; x++) {
            if (!sl_bit_at(fine, SL_BITS_WALL, x, y) || sl_bit_at(fine, SL_BITS_LOW_WALL, x, y)) {
                return false;
            }
        }
    }
    return true;
}

static uint16_t greatest_height(const sl_layers *fine, sightline_rect area)
{
    uint32_t greatest = 0;
    for (int32_t y = area.y0; y <= area.y1; y++) {
        for (int32_t x = area.x0; x <= area.x1; x++) {
            greatest = sl_max_u32(greatest, sl_value_at(fine, SL_VALUES_HEIGHT, x, y));
        }
    }
    return (uint16_t)greatest;
}

static void update_cell(sl_layers *coarse, const sl_layers *fine, uint32_t coarseness, int32_t x,
                        int32_t y)
{
    sightline_rect area = {x << coarseness, y << coarseness,
                           sl_min_i32((x + 1) << coarseness, fine->width) - 1,
                           sl_min_i32((y + 1) << coarseness, fine->height) - 1};
    if (coarse->bits[SL_BITS_WALL]) {
        sl_set_bit_at(coarse, SL_BITS_WALL, x, y, all_walls_without_top(fine, area));
    }
    if (coarse->values[SL_VALUES_HEIGHT]) {
        uint16_t *height = &coarse->values[SL_VALUES_HEIGHT][sl_value_index(coarse, x, y)];
        uint16_t greatest = greatest_height(fine, area);
        /* An unchanged height is not written, so that the pages of flat ground stay unmapped. */
        if (*height != greatest) {
            *height = greatest;
        }
    }
}

void sl_coarse_update(sl_layers *coarse, const sl_layers *fine, uint32_t coarseness,
                      sightline_rect rect)
{
    SL_ASSERT(coarseness > 0 && sl_grid_has_rect(fine, rect));
    for (int32_t y = rect.y0 >> coarseness; y <= rect.y1 >> coarseness; y++) {
        for (int32_t x = rect.x0 >> coarseness; x <= rect.x1 >> coarseness; x++) {
            update_cell(coarse, fine, coarseness, x, y);
        }
    }
}
