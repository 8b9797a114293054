/* The scalar versions of the fog's kernels, and the choice of a table. kernels.h says what each
 * kernel does. */
#include "fog/coverage/kernels.h"

#include "platform/cpu_features.h"

#include <string.h>

/* Returns the footprint's bits for the 32 cells from (x, y) to the right. */
static uint32_t word_at(const sl_footprint *footprint, int32_t x, int32_t y)
{
    uint32_t side = footprint->side;
    uint32_t row = (uint32_t)(y - sl_footprint_top(footprint));
    if (row >= side) {
        return 0;
    }
    int32_t column = x - sl_footprint_left(footprint);
    uint32_t strip = (uint32_t)(column >> SL_BLOCK_X_SHIFT);
    uint32_t strips = sl_footprint_strips(side);
    uint64_t low = strip < strips ? footprint->words[strip * side + row] : 0;
    uint64_t high = strip + 1 < strips ? footprint->words[(strip + 1) * side + row] : 0;
    return (uint32_t)((high << SL_BLOCK_WIDTH | low) >> (column & (SL_BLOCK_WIDTH - 1)));
}

static size_t diff(const sl_footprint *before, const sl_footprint *after, sl_block_delta *deltas)
{
    sightline_rect blocks = sl_blocks_around(before, after);
    size_t count = 0;
    for (int32_t row = blocks.y0; row <= blocks.y1; row++) {
        for (int32_t column = blocks.x0; column <= blocks.x1; column++) {
            sl_block_delta *delta = &deltas[count];
            uint32_t any = 0;
            for (int32_t i = 0; i < SL_BLOCK_ROWS; i++) {
                int32_t x = column * SL_BLOCK_WIDTH;
                int32_t y = row * SL_BLOCK_ROWS + i;
                delta->subtract[i] = word_at(before, x, y);
                delta->cells[i] = delta->subtract[i] ^ word_at(after, x, y);
                any |= delta->cells[i];
            }
            delta->column = (uint16_t)column;
            delta->row = (uint16_t)row;
            delta->counters_id = after->counters_id;
            count += any != 0;
        }
    }
    return count;
}

static sightline_status count_one(const sl_block_delta *delta, sl_memory *memory)
{
    uint32_t block = sl_delta_block(delta);
    uint32_t carry[SL_BLOCK_ROWS];
    memcpy(carry, delta->cells, sizeof carry);
    sl_plane_group *group = &delta->tile->lowest;
    for (uint32_t next = 1;; next++) {
        uint32_t carries = 0;
        for (size_t plane = 0; plane < SL_GROUP_PLANES; plane++) {
            carries = sl_ripple(group->planes[block][plane], carry, delta->subtract);
        }
        if (carries == 0 || next == SL_PLANE_GROUPS) {
            return SIGHTLINE_OK;
        }
        SL_TRY(sl_tile_ensure_planes(delta->tile, memory, next, &group));
    }
}

static sightline_status count(const sl_block_delta *const *deltas, size_t count, sl_memory *memory)
{
    for (size_t i = 0; i < count; i++) {
        SL_TRY(count_one(deltas[i], memory));
    }
    return SIGHTLINE_OK;
}

/* ORs rows of one strip into two neighbouring strips. The right shift takes two steps, because a
 * shift by 32 is undefined. */
static inline void draw_rows(uint32_t *restrict first, uint32_t *restrict second,
                             const uint32_t *restrict rows, size_t count, uint32_t shift)
{
    for (size_t i = 0; i < count; i++) {
        first[i] |= rows[i] << shift;
        second[i] |= rows[i] >> 1 >> (SL_BLOCK_WIDTH - 1 - shift);
    }
}

void sl_draw_scalar(const sl_strip_bitmap *bitmap, const sl_footprint *footprints, size_t count)
{
    enum { ROWS_AT_ONCE = 4 };
    for (const sl_footprint *footprint = footprints; footprint < footprints + count; footprint++) {
        size_t side = footprint->side;
        uint32_t x = (uint32_t)(sl_footprint_left(footprint) - bitmap->left);
        uint32_t shift = x % SL_BLOCK_WIDTH;
        uint32_t *to = bitmap->words + x / SL_BLOCK_WIDTH * bitmap->stride +
                       (sl_footprint_top(footprint) - bitmap->top);
        const uint32_t *end = footprint->words + sl_footprint_words(footprint->side);
        for (const uint32_t *from = footprint->words; from < end; from += side) {
            uint32_t *next = to + bitmap->stride;
            size_t row = 0;
            for (; row + ROWS_AT_ONCE <= side; row += ROWS_AT_ONCE) {
                draw_rows(to + row, next + row, from + row, ROWS_AT_ONCE, shift);
            }
            draw_rows(to + row, next + row, from + row, side - row, shift);
            to = next;
        }
    }
}

/* Converts the eight rows of a block to its four patches. */
static void rows_to_patches(const uint32_t rows[SL_BLOCK_ROWS], uint64_t patches[SL_BLOCK_PATCHES])
{
    for (uint32_t patch = 0; patch < SL_BLOCK_PATCHES; patch++) {
        uint64_t cells = 0;
        SL_UNROLL(8)
        for (uint32_t row = 0; row < SL_BLOCK_ROWS; row++) {
            cells |= (uint64_t)(rows[row] >> 8 * patch & 0xFF) << 8 * row;
        }
        patches[patch] = cells;
    }
}

static void resolve_counters(const sl_tile *tile, uint32_t blocks,
                             uint64_t patches[SL_TILE_PATCHES])
{
    for (; blocks != 0; blocks &= blocks - 1) {
        uint32_t block = sl_lowest_bit(blocks);
        uint32_t rows[SL_BLOCK_ROWS] = {0};
        const sl_plane_group *group = &tile->lowest;
        for (size_t i = 0; group; group = i < SL_PLANE_GROUPS - 1 ? tile->higher[i++] : NULL) {
            for (size_t plane = 0; plane < SL_GROUP_PLANES; plane++) {
                for (size_t row = 0; row < SL_BLOCK_ROWS; row++) {
                    rows[row] |= group->planes[block][plane][row];
                }
            }
        }
        rows_to_patches(rows, &patches[(size_t)block * SL_BLOCK_PATCHES]);
    }
}

static void resolve_redrawn(sl_redrawn_cells *cells, uint64_t patches[SL_TILE_PATCHES])
{
    for (size_t block = 0; block < SL_TILE_BLOCKS; block++) {
        rows_to_patches(cells->by_owner[block], &patches[block * SL_BLOCK_PATCHES]);
    }
    memset(cells->by_owner, 0, sizeof cells->by_owner);
}

static inline uint32_t members_with(const uint64_t covered[SL_GROUP_MEMBERS], uint64_t cells)
{
    uint32_t found = 0;
    for (uint32_t i = 0; i < SL_GROUP_MEMBERS; i++) {
        found |= (uint32_t)((covered[i] & cells) != 0) << i;
    }
    return found;
}

static void covering_members(const sl_coverage_probe *probes, size_t count, uint8_t *members)
{
    for (size_t i = 0; i < count; i++) {
        members[i] = (uint8_t)members_with(probes[i].covered, probes[i].cells);
    }
}

static sl_fog_kernels scalar_kernels(void)
{
    return (sl_fog_kernels){.diff = diff,
                            .count = count,
                            .draw = sl_draw_scalar,
                            .resolve_redrawn = resolve_redrawn,
                            .resolve_counters = resolve_counters,
                            .covering_members = covering_members};
}

sl_fog_kernels sl_fog_kernels_for(sightline_simd simd)
{
#if defined(SL_HAS_AVX2_KERNELS)
    return simd == SIGHTLINE_SIMD_AVX2 ? sl_fog_kernels_avx2() : scalar_kernels();
#elif defined(SL_HAS_NEON_KERNELS)
    return simd == SIGHTLINE_SIMD_NEON ? sl_fog_kernels_neon() : scalar_kernels();
#else
    (void)simd;
    return scalar_kernels();
#endif
}
