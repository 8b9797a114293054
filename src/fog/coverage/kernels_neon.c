/* The NEON versions of the fog's kernels. One plane of a block is two vectors of four rows. */
#include "fog/coverage/kernels.h"

#include <arm_neon.h>
#include <string.h>

enum { VECTOR_ROWS = 4 };

/* Loads four rows of a strip from `row` on. Rows and strips outside the window are 0. */
static uint32x4_t load_rows(const sl_footprint *footprint, int32_t strip, int32_t row)
{
    int32_t side = footprint->side;
    if ((uint32_t)strip >= sl_footprint_strips(footprint->side)) {
        return vdupq_n_u32(0);
    }
    const uint32_t *words = &footprint->words[strip * side];
    if (row >= 0 && row + VECTOR_ROWS <= side) {
        return vld1q_u32(&words[row]);
    }
    uint32_t rows[VECTOR_ROWS] = {0};
    for (int32_t i = sl_max_i32(0, -row); i < sl_min_i32(VECTOR_ROWS, side - row); i++) {
        rows[i] = words[row + i];
    }
    return vld1q_u32(rows);
}

/* Returns the footprint's bits for 32 x 4 cells from (x, y) on. A NEON shift by 32 gives 0. */
static uint32x4_t words_at(const sl_footprint *footprint, int32_t x, int32_t y)
{
    int32_t column = x - sl_footprint_left(footprint);
    int32_t row = y - sl_footprint_top(footprint);
    int32_t strip = column >> SL_BLOCK_X_SHIFT;
    int32_t shift = column & (SL_BLOCK_WIDTH - 1);
    return vorrq_u32(
        vshlq_u32(load_rows(footprint, strip, row), vdupq_n_s32(-shift)),
        vshlq_u32(load_rows(footprint, strip + 1, row), vdupq_n_s32(SL_BLOCK_WIDTH - shift)));
}

/* Fills in four rows of a delta, and returns the cells that change in them. */
static uint32x4_t diff_rows(const sl_footprint *before, const sl_footprint *after,
                            sl_block_delta *delta, int32_t first)
{
    int32_t x = delta->column * SL_BLOCK_WIDTH;
    int32_t y = delta->row * SL_BLOCK_ROWS + first;
    uint32x4_t subtract = words_at(before, x, y);
    uint32x4_t cells = veorq_u32(subtract, words_at(after, x, y));
    vst1q_u32(&delta->subtract[first], subtract);
    vst1q_u32(&delta->cells[first], cells);
    return cells;
}

static size_t diff(const sl_footprint *before, const sl_footprint *after, sl_block_delta *deltas)
{
    sightline_rect blocks = sl_blocks_around(before, after);
    sl_block_delta *delta = deltas;
    for (int32_t row = blocks.y0; row <= blocks.y1; row++) {
        for (int32_t column = blocks.x0; column <= blocks.x1; column++) {
            delta->column = (uint16_t)column;
            delta->row = (uint16_t)row;
            delta->counters_id = after->counters_id;
            uint32x4_t upper = diff_rows(before, after, delta, 0);
            delta +=
                vmaxvq_u32(vorrq_u32(upper, diff_rows(before, after, delta, VECTOR_ROWS))) != 0;
        }
    }
    return (size_t)(delta - deltas);
}

static inline uint32x4x2_t ripple_group(sl_plane_group *group, uint32_t block, uint32x4x2_t carry,
                                        uint32x4x2_t subtract)
{
    for (size_t plane = 0; plane < SL_GROUP_PLANES; plane++) {
        for (size_t half = 0; half < 2; half++) {
            uint32_t *rows = &group->planes[block][plane][4 * half];
            uint32x4_t before = vld1q_u32(rows);
            vst1q_u32(rows, veorq_u32(before, carry.val[half]));
            carry.val[half] = vandq_u32(carry.val[half], veorq_u32(before, subtract.val[half]));
        }
    }
    return carry;
}

static sightline_status count(const sl_block_delta *const *deltas, size_t count, sl_memory *memory)
{
    for (size_t i = 0; i < count; i++) {
        const sl_block_delta *delta = deltas[i];
        uint32_t block = sl_delta_block(delta);
        uint32x4x2_t subtract = vld1q_u32_x2(delta->subtract);
        uint32x4x2_t carry =
            ripple_group(&delta->tile->lowest, block, vld1q_u32_x2(delta->cells), subtract);
        for (uint32_t next = 1;
             vmaxvq_u32(vorrq_u32(carry.val[0], carry.val[1])) != 0 && next < SL_PLANE_GROUPS;
             next++) {
            sl_plane_group *higher = NULL;
            SL_TRY(sl_tile_ensure_planes(delta->tile, memory, next, &higher));
            carry = ripple_group(higher, block, carry, subtract);
        }
    }
    return SIGHTLINE_OK;
}

/* ORs the four planes of a block into its patches. A load that takes every fourth byte of the
 * eight rows puts one patch in each vector. */
static inline uint8x8x4_t or_planes(uint8x8x4_t patches, const sl_plane_group *group,
                                    uint32_t block)
{
    for (size_t plane = 0; plane < SL_GROUP_PLANES; plane++) {
        uint8x8x4_t cells = vld4_u8((const uint8_t *)group->planes[block][plane]);
        for (size_t patch = 0; patch < SL_BLOCK_PATCHES; patch++) {
            patches.val[patch] = vorr_u8(patches.val[patch], cells.val[patch]);
        }
    }
    return patches;
}

static void resolve_counters(const sl_tile *tile, uint32_t blocks,
                             uint64_t patches[SL_TILE_PATCHES])
{
    const uint8x8_t zero = vdup_n_u8(0);
    for (; blocks != 0; blocks &= blocks - 1) {
        uint32_t block = sl_lowest_bit(blocks);
        uint8x8x4_t covered =
            or_planes((uint8x8x4_t){{zero, zero, zero, zero}}, &tile->lowest, block);
        for (size_t i = 0; i < SL_PLANE_GROUPS - 1 && tile->higher[i]; i++) {
            covered = or_planes(covered, tile->higher[i], block);
        }
        vst1_u8_x4((uint8_t *)&patches[(size_t)block * SL_BLOCK_PATCHES], covered);
    }
}

static void resolve_redrawn(sl_redrawn_cells *cells, uint64_t patches[SL_TILE_PATCHES])
{
    for (size_t block = 0; block < SL_TILE_BLOCKS; block++) {
        vst1_u8_x4((uint8_t *)&patches[block * SL_BLOCK_PATCHES],
                   vld4_u8((const uint8_t *)cells->by_owner[block]));
    }
    memset(cells->by_owner, 0, sizeof cells->by_owner);
}

static inline uint32_t members_with(const uint64_t covered[SL_GROUP_MEMBERS], uint64_t cells)
{
    uint64x2_t wanted = vdupq_n_u64(cells);
    uint64x2_t bits = vcombine_u64(vcreate_u64(1), vcreate_u64(2));
    uint64x2_t found = vdupq_n_u64(0);
    for (size_t i = 0; i < SL_GROUP_MEMBERS; i += 2) {
        found = vorrq_u64(found, vandq_u64(vtstq_u64(vld1q_u64(&covered[i]), wanted), bits));
        bits = vshlq_n_u64(bits, 2);
    }
    return (uint32_t)vaddvq_u64(found);
}

static void covering_members(const sl_coverage_probe *probes, size_t count, uint8_t *members)
{
    for (size_t i = 0; i < count; i++) {
        members[i] = (uint8_t)members_with(probes[i].covered, probes[i].cells);
    }
}

sl_fog_kernels sl_fog_kernels_neon(void)
{
    return (sl_fog_kernels){.diff = diff,
                            .count = count,
                            .draw = sl_draw_scalar,
                            .resolve_redrawn = resolve_redrawn,
                            .resolve_counters = resolve_counters,
                            .covering_members = covering_members};
}
