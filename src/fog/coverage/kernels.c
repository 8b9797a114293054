#include "fog/coverage/kernels.h"

#include "platform/cpu_features.h"

#include <string.h>

static sightline_status count_one(const sl_block_delta *change, sl_memory *memory)
{
    uint32_t block = sl_change_block(change);
    uint32_t carry[SL_BLOCK_ROWS];
    memcpy(carry, change->cells, sizeof carry);
    sl_plane_group *digit = &change->tile->lowest;
    for (uint32_t next = 1;; next++) {
        uint32_t carries = 0;
        for (size_t plane = 0; plane < SL_GROUP_PLANES; plane++) {
            carries = sl_ripple(digit->planes[block][plane], carry, change->down);
        }
        if (carries == 0 || next == SL_PLANE_GROUPS) {
            return SIGHTLINE_OK;
        }
        SL_TRY(sl_tile_need_planes(change->tile, memory, next, &digit));
    }
}

static sightline_status count(const sl_block_delta *const *changes, size_t count, sl_memory *memory)
{
    for (size_t i = 0; i < count; i++) {
        SL_TRY(count_one(changes[i], memory));
    }
    return SIGHTLINE_OK;
}

static inline void draw_rows(uint32_t *restrict first, uint32_t *restrict second,
                             const uint32_t *restrict rows, size_t count, uint32_t shift)
{
    for (size_t i = 0; i < count; i++) {
        first[i] |= rows[i] << shift;
        second[i] |= rows[i] >> 1 >> (SL_BLOCK_WIDTH - 1 - shift);
    }
}

void sl_draw_plain(const sl_canvas_bits *bits, const sl_footprint *footprints, size_t count)
{
    enum { AT_ONCE = 4 };
    for (const sl_footprint *footprint = footprints; footprint < footprints + count; footprint++) {
        size_t side = footprint->side;
        uint32_t x = (uint32_t)(sl_footprint_left(footprint) - bits->left);
        uint32_t shift = x % SL_BLOCK_WIDTH;
        uint32_t *to = bits->words + x / SL_BLOCK_WIDTH * bits->stride +
                       (sl_footprint_top(footprint) - bits->top);
        const uint32_t *end = footprint->words + sl_footprint_words(footprint->side);
        for (const uint32_t *from = footprint->words; from < end; from += side) {
            uint32_t *next = to + bits->stride;
            size_t row = 0;
            for (; row + AT_ONCE <= side; row += AT_ONCE) {
                draw_rows(to + row, next + row, from + row, AT_ONCE, shift);
            }
            draw_rows(to + row, next + row, from + row, side - row, shift);
            to = next;
        }
    }
}

static void cut_patches(const uint32_t rows[SL_BLOCK_ROWS], uint64_t patches[SL_BLOCK_PATCHES])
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

static void light(const sl_tile *tile, uint32_t blocks, uint64_t patches[SL_TILE_PATCHES])
{
    for (; blocks != 0; blocks &= blocks - 1) {
        uint32_t block = sl_lowest_bit(blocks);
        uint32_t rows[SL_BLOCK_ROWS] = {0};
        const sl_plane_group *digit = &tile->lowest;
        for (size_t i = 0; digit; digit = i < SL_PLANE_GROUPS - 1 ? tile->higher[i++] : NULL) {
            for (size_t plane = 0; plane < SL_GROUP_PLANES; plane++) {
                for (size_t row = 0; row < SL_BLOCK_ROWS; row++) {
                    rows[row] |= digit->planes[block][plane][row];
                }
            }
        }
        cut_patches(rows, &patches[(size_t)block * SL_BLOCK_PATCHES]);
    }
}

static void develop(sl_drawing *drawing, uint64_t patches[SL_TILE_PATCHES])
{
    for (size_t block = 0; block < SL_TILE_BLOCKS; block++) {
        cut_patches(drawing->own[block], &patches[block * SL_BLOCK_PATCHES]);
    }
    memset(drawing->own, 0, sizeof drawing->own);
}

static inline uint32_t who(const uint64_t teams[SL_COVERAGE_TEAMS], uint64_t cells)
{
    uint32_t found = 0;
    for (uint32_t i = 0; i < SL_COVERAGE_TEAMS; i++) {
        found |= (uint32_t)((teams[i] & cells) != 0) << i;
    }
    return found;
}

static void who_each(sl_coverage *const *lit, const sl_spot *spots, size_t count, uint32_t shift,
                     uint64_t *teams)
{
    sl_who_each(who, lit, spots, count, shift, teams);
}

sl_fog_kernels sl_fog_kernels_plain(void)
{
    return (sl_fog_kernels){count, NULL, sl_draw_plain, develop, light, who, who_each};
}

sl_fog_kernels sl_fog_kernels_for(sightline_simd simd)
{
#if defined(SL_HAS_AVX2_KERNELS)
    return simd == SIGHTLINE_SIMD_AVX2 ? sl_fog_kernels_avx2() : sl_fog_kernels_plain();
#elif defined(SL_HAS_NEON_KERNELS)
    return simd == SIGHTLINE_SIMD_NEON ? sl_fog_kernels_neon() : sl_fog_kernels_plain();
#else
    (void)simd;
    return sl_fog_kernels_plain();
#endif
}
