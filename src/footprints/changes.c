#include "footprints/changes.h"

#include "platform/cpu_features.h"

/* The footprint's bits in the 32 cells from (x, y) to the right. */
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

size_t sl_diff_plain(const sl_footprint *before, const sl_footprint *after, sl_block_delta *changes)
{
    sightline_rect blocks = sl_blocks_around(before, after);
    size_t count = 0;
    for (int32_t row = blocks.y0; row <= blocks.y1; row++) {
        for (int32_t column = blocks.x0; column <= blocks.x1; column++) {
            sl_block_delta *change = &changes[count];
            uint32_t any = 0;
            for (int32_t i = 0; i < SL_BLOCK_ROWS; i++) {
                int32_t x = column * SL_BLOCK_WIDTH;
                int32_t y = row * SL_BLOCK_ROWS + i;
                change->down[i] = word_at(before, x, y);
                change->cells[i] = change->down[i] ^ word_at(after, x, y);
                any |= change->cells[i];
            }
            change->column = (uint16_t)column;
            change->row = (uint16_t)row;
            change->team_sense = after->team_sense;
            count += any != 0;
        }
    }
    return count;
}

sl_diff_kernel *sl_diff_kernel_for(sightline_simd simd)
{
#if defined(SL_HAS_AVX2_KERNELS)
    return simd == SIGHTLINE_SIMD_AVX2 ? sl_diff_avx2 : sl_diff_plain;
#elif defined(SL_HAS_NEON_KERNELS)
    return simd == SIGHTLINE_SIMD_NEON ? sl_diff_neon : sl_diff_plain;
#else
    (void)simd;
    return sl_diff_plain;
#endif
}
