#include "fog/reference_tile.h"

#include "support/testing.h"

#include <string.h>

sl_memory unlimited_memory(void)
{
    sl_memory memory;
    assert_ok(sl_memory_init(&memory, (sightline_allocator){0}, UINT64_MAX));
    return memory;
}

void tile_open(counted_tile *self, sl_memory *memory, int32_t count)
{
    memset(self, 0, sizeof *self);
    assert_ok(sl_allocate(memory, SL_MEMORY_GRIDS, 1, sizeof(sl_tile), &self->tile));
    for (int32_t i = 0; i < TILE_SIDE * TILE_SIDE; i++) {
        tile_set(self, memory, i % TILE_SIDE, i / TILE_SIDE, count);
    }
}

void tile_close(counted_tile *self, sl_memory *memory)
{
    for (size_t i = 0; i < SL_PLANE_GROUPS - 1; i++) {
        sl_release(memory, self->tile->higher[i]);
    }
    sl_release(memory, self->tile);
}

void tile_set(counted_tile *self, sl_memory *memory, int32_t x, int32_t y, int32_t count)
{
    uint32_t flips = (uint32_t)(self->counts[y][x] ^ count);
    self->counts[y][x] = count;
    sl_plane_group *digit = &self->tile->lowest;
    for (uint32_t plane = 0; flips >> plane != 0; plane++) {
        if (plane >= SL_GROUP_PLANES) {
            assert_ok(sl_tile_need_planes(self->tile, memory, plane / SL_GROUP_PLANES, &digit));
        }
        digit->planes[y / 8 * 2 + x / 32][plane % SL_GROUP_PLANES][y % 8] ^= (flips >> plane & 1)
                                                                             << x % 32;
    }
}

void tile_expect(counted_tile *self, const sl_block_delta *change)
{
    for (uint32_t row = 0; row < SL_BLOCK_ROWS; row++) {
        int32_t *counts = &self->counts[change->row % 8U * 8 + row][change->column % 2U * 32];
        for (uint32_t cells = change->cells[row]; cells != 0; cells &= cells - 1) {
            uint32_t bit = sl_lowest_bit(cells);
            counts[bit] += change->down[row] >> bit & 1 ? -1 : 1;
        }
    }
}

void assert_tile_counts(const counted_tile *self)
{
    for (int32_t y = 0; y < TILE_SIDE; y++) {
        for (int32_t x = 0; x < TILE_SIDE; x++) {
            uint32_t count = sl_tile_counter(self->tile, x, y);
            if (count != (uint32_t)self->counts[y][x]) {
                fail_msg("cell (%d, %d) counts %u, not %d", x, y, count, self->counts[y][x]);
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
