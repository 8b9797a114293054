/* Sets and checks bit-sliced counters one bit at a time, without the kernels. */
#include "fog/reference_tile.h"

#include "support/testing.h"

#include <string.h>

sl_memory unlimited_memory(void)
{
    sl_memory memory;
    assert_ok(sl_memory_init(&memory, (sightline_allocator){0}, UINT64_MAX));
    return memory;
}

void reference_tile_create(reference_tile *reference, sl_memory *memory, int32_t count)
{
    memset(reference, 0, sizeof *reference);
    assert_ok(sl_allocate(memory, SL_MEMORY_GRIDS, 1, sizeof(sl_tile), &reference->tile));
    for (int32_t i = 0; i < SL_TILE_SIDE * SL_TILE_SIDE; i++) {
        reference_tile_set(reference, memory, i % SL_TILE_SIDE, i / SL_TILE_SIDE, count);
    }
}

void reference_tile_destroy(reference_tile *reference, sl_memory *memory)
{
    for (size_t i = 0; i < SL_PLANE_GROUPS - 1; i++) {
        sl_release(memory, reference->tile->higher[i]);
    }
    sl_release(memory, reference->tile);
}

void reference_tile_set(reference_tile *reference, sl_memory *memory, int32_t x, int32_t y,
                        int32_t count)
{
    uint32_t flips = (uint32_t)(reference->counts[y][x] ^ count);
    reference->counts[y][x] = count;
    sl_plane_group *group = &reference->tile->lowest;
    for (uint32_t plane = 0; flips >> plane != 0; plane++) {
        if (plane >= SL_GROUP_PLANES) {
            assert_ok(
                sl_tile_ensure_planes(reference->tile, memory, plane / SL_GROUP_PLANES, &group));
        }
        group->planes[y / 8 * 2 + x / 32][plane % SL_GROUP_PLANES][y % 8] ^= (flips >> plane & 1)
                                                                             << x % 32;
    }
}

void reference_tile_apply(reference_tile *reference, const sl_block_delta *delta)
{
    for (uint32_t row = 0; row < SL_BLOCK_ROWS; row++) {
        int32_t *counts = &reference->counts[delta->row % 8U * 8 + row][delta->column % 2U * 32];
        for (uint32_t cells = delta->cells[row]; cells != 0; cells &= cells - 1) {
            uint32_t bit = sl_lowest_bit(cells);
            counts[bit] += delta->subtract[row] >> bit & 1 ? -1 : 1;
        }
    }
}

void assert_tile_counts(const reference_tile *reference)
{
    for (int32_t y = 0; y < SL_TILE_SIDE; y++) {
        for (int32_t x = 0; x < SL_TILE_SIDE; x++) {
            uint32_t count = sl_tile_counter(reference->tile, x, y);
            if (count != (uint32_t)reference->counts[y][x]) {
                fail_msg("cell (%d, %d) counts %u, not %d", x, y, count, reference->counts[y][x]);
            }
        }
    }
}

uint32_t random_bits(rng *random)
{
    uint64_t bits = rng_next(random);
    const uint64_t choices[] = {0, bits & bits >> 32, bits, bits | bits >> 32, UINT32_MAX};
    return (uint32_t)choices[rng_below(random, COUNT_OF(choices))];
}
