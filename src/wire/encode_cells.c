#include "wire/encode_cells.h"

/* This mask has the lowest bit of each byte. */
#define LOW_BITS UINT64_C(0x0101010101010101)

/* Writes one patch, whose rows are the bytes of `cells`. The processor cannot predict the shapes
 * of patches, so only the rare whole patch takes a branch. Every row is stored. An empty row is
 * then overwritten by the next row, or lies past the returned address. */
static inline uint8_t *write_patch(uint8_t *out, uint32_t gap, uint64_t cells)
{
    SL_ASSERT(cells != 0);
    const uint64_t low_seven = 0x7F * LOW_BITS;
    uint64_t single = (cells & (cells - 1)) == 0;
    out = sl_leb128_write(out, (uint64_t)gap << 1 | single);
    if (cells == UINT64_MAX) {
        *out = SL_PATCH_WHOLE;
        return out + 1;
    }
    /* Byte i of `nonempty` is 1 if row i has a cell, and the multiplication gathers those into
     * the 8 bits of `rows`. */
    uint64_t nonempty = (((cells & low_seven) + low_seven) | cells) >> 7 & LOW_BITS;
    uint64_t rows = nonempty * UINT64_C(0x0102040810204080) >> 56;
    uint64_t row_counts = nonempty * LOW_BITS; /* Byte i counts the nonempty rows from 0 to i. */
    uint64_t single_mask = 0 - single;
    out[0] = (uint8_t)((rows & ~single_mask) | (sl_lowest_bit(cells) & single_mask));
    out[1] = (uint8_t)cells;
    SL_UNROLL(7)
    for (uint32_t row = 1; row < 8; row++) {
        out[1 + (uint8_t)(row_counts >> 8 * (row - 1))] = (uint8_t)(cells >> 8 * row);
    }
    return out + 1 + (row_counts >> 56) - single;
}

uint8_t *sl_write_changed_patches(uint8_t *out, const sightline_deltas *deltas, uint32_t width)
{
    const sightline_cell_delta *patches = deltas->cells;
    size_t count = deltas->cell_count;
    uint32_t patches_per_row = sl_patches_across(width);
    uint32_t next = 0;
    out = sl_leb128_write(out, count);
    for (size_t i = 0; i < count; i++) {
        uint32_t index = ((uint32_t)patches[i].y * patches_per_row + (uint32_t)patches[i].x) / 8;
        SL_ASSERT(index >= next);
        out = write_patch(out, index - next, patches[i].shown | patches[i].hidden);
        next = index + 1;
    }
    return out;
}

static uint64_t cells_of(sl_fog_patch patch, sl_cell_set set)
{
    return set == SL_CELLS_VISIBLE ? patch.visible : patch.explored & ~patch.visible;
}

size_t sl_count_patches(const sightline_world *world, uint32_t team, sl_cell_set set)
{
    size_t count = 0;
    for (uint32_t tile_index = 0; tile_index < world->fog.counters.senses[0].tile_count;
         tile_index++) {
        const sl_fog_tile *tile = sl_cells_find_tile(&world->fog.cells, team, tile_index);
        for (uint32_t patch = 0; tile && patch < SL_TILE_PATCHES; patch++) {
            count += cells_of(tile->patches[patch], set) != 0;
        }
    }
    return count;
}

uint8_t *sl_write_patches(uint8_t *out, const sightline_world *world, uint32_t team,
                          sl_cell_set set)
{
    uint32_t columns = world->fog.counters.senses[0].columns;
    uint32_t patches_per_row = sl_patches_across(world->options.width);
    uint32_t next = 0;
    out = sl_leb128_write(out, sl_count_patches(world, team, set));
    /* The list goes by rows of patches over the whole grid. A tile has 8 x 8 patches, so each
     * tile is visited once for each of its rows. */
    for (uint32_t row = 0; row < sl_patches_across(world->options.height); row++) {
        for (uint32_t column = 0; column < columns; column++) {
            const sl_fog_tile *tile =
                sl_cells_find_tile(&world->fog.cells, team, row / 8 * columns + column);
            for (uint32_t i = 0; tile && i < 8; i++) {
                uint64_t cells = cells_of(tile->patches[row % 8 * 8 + i], set);
                if (cells != 0) {
                    uint32_t index = row * patches_per_row + column * 8 + i;
                    out = write_patch(out, index - next, cells);
                    next = index + 1;
                }
            }
        }
    }
    return out;
}
