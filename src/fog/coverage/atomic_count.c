#include "fog/coverage/atomic_count.h"

#include "fog/coverage/kernels.h"

#include <string.h>

enum { SIGN = SL_SUM_PLANES - 1, MOST_CHANGES = (1 << SIGN) - 1 };

/* Flips bits, and returns the word as it was. Relaxed: each flip is whole, and the flip alone
 * decides what its job carries on, so any interleaving ends at the same sum. On the way a borrow
 * may overtake another job's carry and run off the top; that carry then follows it. */
static uint32_t flip(uint32_t *word, uint32_t bits)
{
    uint32_t before = ck_pr_load_32(word);
    while (!ck_pr_cas_32_value(word, before, before ^ bits, &before)) {
        ck_pr_stall();
    }
    return before;
}

/* Adds 2^plane to the counters of some cells of a row, or subtracts it where `down`. */
static sightline_status add_shared(const sl_sum *sum, uint32_t row, uint32_t plane, uint32_t cells,
                                   uint32_t down, sl_memory *memory)
{
    for (; cells != 0 && plane < SL_PLANE_GROUPS * SL_GROUP_PLANES; plane++) {
        sl_plane_group *digit = &sum->tile->lowest;
        for (uint32_t index = 1; index <= plane / SL_GROUP_PLANES; index++) {
            SL_TRY(sl_tile_need_planes(sum->tile, memory, index, &digit));
        }
        cells &= flip(&digit->planes[sum->block][plane % SL_GROUP_PLANES][row], cells) ^ down;
    }
    return SIGHTLINE_OK;
}

static sightline_status flush(sl_sum *sum, sl_memory *memory)
{
    for (uint32_t row = 0; sum->changes > 0 && row < SL_BLOCK_ROWS; row++) {
        /* The magnitude of a negative sum: invert the bits above its lowest set one. */
        uint32_t negative = sum->planes[SIGN][row];
        uint32_t lower = 0;
        for (uint32_t plane = 0; plane < SIGN; plane++) {
            uint32_t bits = sum->planes[plane][row];
            SL_TRY(add_shared(sum, row, plane, bits ^ (negative & lower), negative, memory));
            lower |= bits;
        }
    }
    memset(sum, 0, sizeof *sum);
    return SIGHTLINE_OK;
}

sightline_status sl_crowd_count(sl_crowd *crowd, const sl_block_delta *change, sl_memory *memory)
{
    uint32_t block = sl_change_block(change);
    sl_sum *sum = &crowd->sums[(block + change->team_sense * 5U) % SL_CROWD_SUMS];
    if (sum->tile != change->tile || sum->block != block || sum->changes == MOST_CHANGES) {
        SL_TRY(flush(sum, memory));
        sum->tile = change->tile;
        sum->block = block;
    }
    uint32_t carry[SL_BLOCK_ROWS];
    memcpy(carry, change->cells, sizeof carry);
    for (size_t plane = 0; plane < SL_SUM_PLANES; plane++) {
        sl_ripple(sum->planes[plane], carry, change->down);
    }
    sum->changes++;
    return SIGHTLINE_OK;
}

sightline_status sl_crowd_flush(sl_crowd *crowd, sl_memory *memory)
{
    for (size_t i = 0; i < SL_CROWD_SUMS; i++) {
        SL_TRY(flush(&crowd->sums[i], memory));
    }
    return SIGHTLINE_OK;
}
