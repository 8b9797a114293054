/* The twins of kernels.c: a plane of a block is two vectors. */
#include "fog/coverage/kernels.h"

#include <arm_neon.h>
#include <string.h>

static inline uint32x4x2_t ripple_digit(sl_plane_group *digit, uint32_t block, uint32x4x2_t carry,
                                        uint32x4x2_t down)
{
    for (size_t plane = 0; plane < SL_GROUP_PLANES; plane++) {
        for (size_t half = 0; half < 2; half++) {
            uint32_t *rows = &digit->planes[block][plane][4 * half];
            uint32x4_t before = vld1q_u32(rows);
            vst1q_u32(rows, veorq_u32(before, carry.val[half]));
            carry.val[half] = vandq_u32(carry.val[half], veorq_u32(before, down.val[half]));
        }
    }
    return carry;
}

static sightline_status count(const sl_block_delta *const *changes, size_t count, sl_memory *memory)
{
    for (size_t i = 0; i < count; i++) {
        const sl_block_delta *change = changes[i];
        uint32_t block = sl_change_block(change);
        uint32x4x2_t down = vld1q_u32_x2(change->down);
        uint32x4x2_t carry =
            ripple_digit(&change->tile->lowest, block, vld1q_u32_x2(change->cells), down);
        for (uint32_t next = 1;
             vmaxvq_u32(vorrq_u32(carry.val[0], carry.val[1])) != 0 && next < SL_PLANE_GROUPS;
             next++) {
            sl_plane_group *higher = NULL;
            SL_TRY(sl_tile_need_planes(change->tile, memory, next, &higher));
            carry = ripple_digit(higher, block, carry, down);
        }
    }
    return SIGHTLINE_OK;
}

/* A load of eight rows that takes every fourth byte gives one patch in each vector. */
static inline uint8x8x4_t add_planes(uint8x8x4_t patches, const sl_plane_group *digit,
                                     uint32_t block)
{
    for (size_t plane = 0; plane < SL_GROUP_PLANES; plane++) {
        uint8x8x4_t cells = vld4_u8((const uint8_t *)digit->planes[block][plane]);
        for (size_t patch = 0; patch < SL_BLOCK_PATCHES; patch++) {
            patches.val[patch] = vorr_u8(patches.val[patch], cells.val[patch]);
        }
    }
    return patches;
}

static void light(const sl_tile *tile, uint32_t blocks, uint64_t patches[SL_TILE_PATCHES])
{
    const uint8x8_t dark = vdup_n_u8(0);
    for (; blocks != 0; blocks &= blocks - 1) {
        uint32_t block = sl_lowest_bit(blocks);
        uint8x8x4_t lit = add_planes((uint8x8x4_t){{dark, dark, dark, dark}}, &tile->lowest, block);
        for (size_t i = 0; i < SL_PLANE_GROUPS - 1 && tile->higher[i]; i++) {
            lit = add_planes(lit, tile->higher[i], block);
        }
        vst1_u8_x4((uint8_t *)&patches[(size_t)block * SL_BLOCK_PATCHES], lit);
    }
}

static void develop(sl_drawing *drawing, uint64_t patches[SL_TILE_PATCHES])
{
    for (size_t block = 0; block < SL_TILE_BLOCKS; block++) {
        vst1_u8_x4((uint8_t *)&patches[block * SL_BLOCK_PATCHES],
                   vld4_u8((const uint8_t *)drawing->own[block]));
    }
    memset(drawing->own, 0, sizeof drawing->own);
}

static inline uint32_t who(const uint64_t teams[SL_COVERAGE_TEAMS], uint64_t cells)
{
    uint64x2_t wanted = vdupq_n_u64(cells);
    uint64x2_t bits = vcombine_u64(vcreate_u64(1), vcreate_u64(2));
    uint64x2_t found = vdupq_n_u64(0);
    for (size_t i = 0; i < SL_COVERAGE_TEAMS; i += 2) {
        found = vorrq_u64(found, vandq_u64(vtstq_u64(vld1q_u64(&teams[i]), wanted), bits));
        bits = vshlq_n_u64(bits, 2);
    }
    return (uint32_t)vaddvq_u64(found);
}

static void who_each(sl_coverage *const *lit, const sl_spot *spots, size_t count, uint32_t shift,
                     uint64_t *teams)
{
    sl_who_each(who, lit, spots, count, shift, teams);
}

sl_fog_kernels sl_fog_kernels_neon(void)
{
    return (sl_fog_kernels){count, NULL, sl_draw_plain, develop, light, who, who_each};
}
