#include "wire/encode_cells.h"

#include "view/packet_format.h"

#define LOW_BITS UINT64_C(0x0101010101010101)

/* The shapes of patches cannot be predicted, so no branch here depends on one but the rare whole
 * patch. Every row is stored, and an empty one is then covered by the next or left past the end. */
static inline uint8_t *write_patch(uint8_t *out, uint32_t gap, uint64_t cells)
{
    const uint64_t low_seven = 0x7F * LOW_BITS;
    uint64_t single = (cells & (cells - 1)) == 0;
    out = sl_leb128_write(out, (uint64_t)gap << 1 | single);
    if (cells == UINT64_MAX) {
        *out = SL_PATCH_WHOLE;
        return out + 1;
    }
    uint64_t filled = (((cells & low_seven) + low_seven) | cells) >> 7 & LOW_BITS;
    uint64_t rows = filled * UINT64_C(0x0102040810204080) >> 56;
    uint64_t sums = filled * LOW_BITS; /* byte i counts the filled rows from 0 to i */
    uint64_t if_single = 0 - single;
    out[0] = (uint8_t)((rows & ~if_single) | (sl_lowest_bit(cells) & if_single));
    out[1] = (uint8_t)cells;
    SL_UNROLL(7)
    for (uint32_t row = 1; row < 8; row++) {
        out[1 + (uint8_t)(sums >> 8 * (row - 1))] = (uint8_t)(cells >> 8 * row);
    }
    return out + 1 + (sums >> 56) - single;
}

uint8_t *sl_write_changed_patches(uint8_t *out, const sightline_deltas *deltas, uint32_t width)
{
    const sightline_cell_delta *patches = deltas->cells;
    size_t count = deltas->cell_count;
    uint32_t across = sl_patches_across(width);
    uint32_t next = 0;
    out = sl_leb128_write(out, count);
    for (size_t i = 0; i < count; i++) {
        uint32_t index = ((uint32_t)patches[i].y * across + (uint32_t)patches[i].x) / 8;
        out = write_patch(out, index - next, patches[i].shown | patches[i].hidden);
        next = index + 1;
    }
    return out;
}

static uint64_t cells_of(sl_fog_patch patch, sl_fog_layer layer)
{
    return layer == SL_FOG_VISIBLE ? patch.visible : patch.explored & ~patch.visible;
}

size_t sl_count_layer(const sightline_world *world, uint32_t team, sl_fog_layer layer)
{
    size_t count = 0;
    for (uint32_t tile_index = 0; tile_index < world->fog.counters.senses[0].tile_count;
         tile_index++) {
        const sl_fog_tile *tile = sl_cells_find_tile(&world->fog.cells, team, tile_index);
        for (uint32_t patch = 0; tile && patch < SL_TILE_PATCHES; patch++) {
            count += cells_of(tile->patches[patch], layer) != 0;
        }
    }
    return count;
}

uint8_t *sl_write_layer(uint8_t *out, const sightline_world *world, uint32_t team,
                        sl_fog_layer layer)
{
    uint32_t columns = world->fog.counters.senses[0].columns;
    uint32_t across = sl_patches_across(world->options.width);
    uint32_t next = 0;
    out = sl_leb128_write(out, sl_count_layer(world, team, layer));
    for (uint32_t row = 0; row < sl_patches_across(world->options.height); row++) {
        for (uint32_t column = 0; column < columns; column++) {
            const sl_fog_tile *tile =
                sl_cells_find_tile(&world->fog.cells, team, row / 8 * columns + column);
            for (uint32_t i = 0; tile && i < 8; i++) {
                uint64_t cells = cells_of(tile->patches[row % 8 * 8 + i], layer);
                if (cells != 0) {
                    uint32_t index = row * across + column * 8 + i;
                    out = write_patch(out, index - next, cells);
                    next = index + 1;
                }
            }
        }
    }
    return out;
}
