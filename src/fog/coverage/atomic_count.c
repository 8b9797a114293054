/* Sums block deltas privately, and adds the sums to the bit-sliced counters without a lock. */
#include "fog/coverage/atomic_count.h"

#include "fog/coverage/kernels.h"

#include <string.h>

enum { SIGN_PLANE = SL_SUM_PLANES - 1, MAX_DELTAS_PER_SUM = (1 << SIGN_PLANE) - 1 };

/* Flips bits atomically, and returns the word as it was. Relaxed order is enough: the old word
 * alone decides what this job carries to the next plane, so any interleaving ends at the same sum.
 * On the way, a borrow may overtake another job's carry and run off the top plane. That carry then
 * runs off the top too, and the two cancel. */
static uint32_t flip(uint32_t *word, uint32_t bits)
{
    uint32_t before = ck_pr_load_32(word);
    while (!ck_pr_cas_32_value(word, before, before ^ bits, &before)) {
        ck_pr_stall();
    }
    return before;
}

/* Adds 2^plane to the counters of some cells of a row, or subtracts it for the cells in
 * `subtract`. */
static sightline_status add_atomically(const sl_block_sum *sum, uint32_t row, uint32_t plane,
                                       uint32_t cells, uint32_t subtract, sl_memory *memory)
{
    for (; cells != 0 && plane < SL_PLANE_GROUPS * SL_GROUP_PLANES; plane++) {
        /* The plane groups below this one must be allocated first. */
        sl_plane_group *group = &sum->tile->lowest;
        for (uint32_t index = 1; index <= plane / SL_GROUP_PLANES; index++) {
            SL_TRY(sl_tile_ensure_planes(sum->tile, memory, index, &group));
        }
        cells &= flip(&group->planes[sum->block][plane % SL_GROUP_PLANES][row], cells) ^ subtract;
    }
    return SIGHTLINE_OK;
}

static sightline_status flush_sum(sl_block_sum *sum, sl_memory *memory)
{
    for (uint32_t row = 0; sum->delta_count > 0 && row < SL_BLOCK_ROWS; row++) {
        /* The magnitude of a negative sum is the sum with the bits above its lowest set bit
         * inverted. */
        uint32_t negative = sum->planes[SIGN_PLANE][row];
        uint32_t lower = 0;
        for (uint32_t plane = 0; plane < SIGN_PLANE; plane++) {
            uint32_t bits = sum->planes[plane][row];
            SL_TRY(add_atomically(sum, row, plane, bits ^ (negative & lower), negative, memory));
            lower |= bits;
        }
    }
    memset(sum, 0, sizeof *sum);
    return SIGHTLINE_OK;
}

sightline_status sl_accumulator_add(sl_atomic_accumulator *accumulator, const sl_block_delta *delta,
                                    sl_memory *memory)
{
    SL_ASSERT(delta->tile != NULL);
    uint32_t block = sl_delta_block(delta);
    sl_block_sum *sum = &accumulator->sums[(block + delta->counters_id * 5U) % SL_ACCUMULATOR_SUMS];
    if (sum->tile != delta->tile || sum->block != block || sum->delta_count == MAX_DELTAS_PER_SUM) {
        SL_TRY(flush_sum(sum, memory));
        sum->tile = delta->tile;
        sum->block = block;
    }
    uint32_t carry[SL_BLOCK_ROWS];
    memcpy(carry, delta->cells, sizeof carry);
    for (size_t plane = 0; plane < SL_SUM_PLANES; plane++) {
        sl_ripple(sum->planes[plane], carry, delta->subtract);
    }
    sum->delta_count++;
    return SIGHTLINE_OK;
}

sightline_status sl_accumulator_flush(sl_atomic_accumulator *accumulator, sl_memory *memory)
{
    for (size_t i = 0; i < SL_ACCUMULATOR_SUMS; i++) {
        SL_TRY(flush_sum(&accumulator->sums[i], memory));
    }
    return SIGHTLINE_OK;
}
